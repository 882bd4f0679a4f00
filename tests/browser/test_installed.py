import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests import harness


def test_the_wheel_serves_the_app_and_exports_the_site_from_any_folder(new_tab, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=harness.ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    (tmp_path / "elsewhere").mkdir()
    start = "import sys; sys.path.insert(0, '../installed'); from ordinal_lab.cli import main; main()"
    with harness.serving([sys.executable, "-c", start, "--no-browser", "--port"], tmp_path / "elsewhere") as server:
        tab = new_tab("/?C=50", url=server.url)
        tab.drag(4, 3.9, 1.6, drop=False)
        expect(tab.verdict).to_contain_text("Disorder")
        expect(tab.page.get_by_text("Deploy")).to_be_hidden()  # so the wheel's own settings are in force
        expect(tab.open("/sequences").main).to_contain_text("Mention F1")  # and it holds the corpus
    subprocess.run([sys.executable, "-c", start, "export", "site"], cwd=tmp_path / "elsewhere", check=True)
    with harness.serving(harness.FILES, tmp_path / "elsewhere") as server:
        tab = new_tab("/?C=50", url=f"{server.url}/site")
        tab.drag(4, 3.9, 1.6)
        expect(tab.verdict).to_contain_text("Disorder")
