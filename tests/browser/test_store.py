"""The browser's store on both hosts: several tabs, a full storage, and what the last format left behind."""

import base64
import json
import random
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from ordinal_lab.features.pages import static_site
from ordinal_lab.features.stories.grading import grade
from ordinal_lab.hosts.static.export import export
from ordinal_lab.state.files import File
from tests import harness
from tests.browser.driver import Tab, clear_storage
from tests.problems import FILES, ROOT

HOMEWORK = "homework=ranks&exercises=slack"
FORMAT_1 = json.loads((ROOT / "tests/formats/storage-1.json").read_text(encoding="utf-8"))
# While the variable `isFull` is set, every write to the browser's storage fails.
FULL_STORAGE = """for (const [owner, name] of [[Storage, "setItem"], [IDBObjectStore, "put"]]) {
  const write = owner.prototype[name];
  owner.prototype[name] = function (...details) {
    if (window.isFull) throw new DOMException("", "QuotaExceededError");
    return write.apply(this, details);
  };
}"""
STORE_FILES = """(files) => new Promise((done) => {
  const opening = indexedDB.open("ordinal-lab", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "digest" });
  opening.onsuccess = () => {
    const transaction = opening.result.transaction("files", "readwrite");
    for (const [digest, bytes] of Object.entries(files)) {
      transaction.objectStore("files").put({ digest, blob: new Blob([new Uint8Array(bytes)]), used: Date.now() });
    }
    transaction.oncomplete = () => done();
  };
})"""


@pytest.fixture(scope="module")
def courses(tmp_path_factory, browser):
    """The address under which two exported courses lie."""
    folder = tmp_path_factory.mktemp("courses")
    export(folder / "one")
    shutil.copytree(folder / "one", folder / "two")
    with harness.serving(harness.FILES, folder) as server:
        yield server.url


class Host:
    """The app on a server that can be restarted, or the static site."""

    def __init__(self, profile, site_url=None):
        self.profile = profile
        self.is_site = bool(site_url)
        self.running = ExitStack()
        self.tabs = []
        self.port = 0
        self.url = site_url or self.start()

    def start(self):
        server = self.running.enter_context(harness.serving(port=self.port))
        self.port = server.port
        return server.url

    def new_tab(self):
        self.tabs.append(Tab(self.profile, self.url))
        return self.tabs[-1]

    def lesson(self, query):
        return f"/lessons/?{query}" if self.is_site else f"/lessons?{query}"


@pytest.fixture
def make_host(browser, profile, request):
    """Makes hosts. In one that `has_races`, each tab has a process of its own, as in a real browser."""
    hosts = []
    own_profiles = []

    def make(kind, has_races=False):
        if has_races:
            own_profiles.append(browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce"))
            chosen = own_profiles[-1]
        else:
            chosen = request.getfixturevalue("site_profile") if kind == "site" else profile()
        hosts.append(Host(chosen, f"{request.getfixturevalue('courses')}/one" if kind == "site" else None))
        return hosts[-1]

    yield make
    for host in hosts:
        for tab in host.tabs:
            tab.page.close()
        host.running.close()
        if host.profile in own_profiles:
            host.profile.close()
        else:
            clear_storage(host.profile, host.url)
    assert [fault for host in hosts for tab in host.tabs for fault in tab.faults] == []


def answer(tab, text):
    tab.page.get_by_label("Your answer").fill(text)
    tab.page.get_by_role("button", name="Check").click()


def hand_in(tab):
    tab.press("Homework").page.get_by_label("Your name").fill("Zoë")
    content = tab.download("Download my hand-in")
    tab.page.keyboard.press("Escape")
    return content


def typed_answers(content):
    records = json.loads(content)["answers"].values()
    return sorted(action["value"] for record in records for action in record["actions"] if action["kind"] == "answer")


def go_to(tab, title):
    tab.page.bring_to_front()
    if title not in tab.page.title():
        tab.press(title, "link", jobs=False)
    return tab.settle(jobs=False)


def open_share_menu(host, tab):
    return tab.unfold("Share") if host.is_site else tab.press("Share", jobs=False)


def add_to_deck(host, tab, count):
    """Add the scene as a slide. The button must show the `count` of slides so far, with those of other tabs."""
    open_share_menu(host, tab).press(f"Add to my deck ({count})" if count else "Add to my deck", jobs=False)
    tab.page.keyboard.press("Escape")


def open_hand_in(tab, content):
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_role("button", name="Open my hand-in").click()
    chooser.value.set_files({"name": "zoe.json", "mimeType": "application/json", "buffer": content})


@pytest.mark.parametrize("kind", ["app", "site"])
def test_three_tabs_lose_no_answer_and_no_slide_through_reloads_and_restarts(make_host, kind):
    rng = random.Random(20)
    host = make_host(kind, has_races=True)
    older = host.new_tab().open("/")  # it has never seen the lessons
    tabs = [older, host.new_tab(), host.new_tab()]
    for tab, place in zip(tabs[1:], ("lesson=ranks&part=2", "lesson=exercises"), strict=True):
        tab.page.goto(host.url + host.lesson(f"{HOMEWORK}&{place}"))  # as after a double click on a link
    tabs[1].settle()
    seed = json.loads(hand_in(tabs[2].settle()))["student"]["student_seed"]
    go_to(older, "Lessons").press("Homework").press("From two ranks to four").press("Next")
    typed = []
    slides = 0
    activities = ["answer"] * 7 + ["deck"] * 4 + ["reload"] * 2 + ["restart"]
    for number, activity in enumerate(rng.sample(activities, len(activities)), 100):
        tab = rng.choice(tabs)
        if activity == "answer":
            answer(go_to(tab, "Lessons"), str(number))
            typed.append(str(number))
        elif activity == "deck":
            add_to_deck(host, go_to(tab, "Playground"), slides)
            slides += 1
        elif activity == "reload":
            tab.settle(jobs=False).reload()
        elif host.is_site:  # its engine ends with the tab
            tabs[tabs.index(tab)] = host.new_tab()
            tab.settle(jobs=False).page.close()
            host.tabs[-1].open(host.lesson("lesson=ranks&part=2"))
        else:  # all three answer while the server is down
            for each in tabs:
                go_to(each, "Lessons")
            host.running.close()
            for place, each in enumerate(tabs):
                answer(each, f"{number}.{place + 1}")
                typed.append(f"{number}.{place + 1}")
            host.start()
    for tab in tabs:
        tab.settle(jobs=False).page.close()
    last = host.new_tab().open(host.lesson("lesson=my-deck"))
    expect(last.page.locator(".ol-place")).to_have_text(f"1 of {slides}")
    content = hand_in(last)
    assert typed_answers(content) == sorted(typed)
    assert json.loads(content)["student"]["student_seed"] == seed


def test_two_courses_on_one_host_keep_their_homework_apart_and_a_hand_in_moves_it(make_host, courses):
    host = make_host("site")
    one = host.new_tab().open(host.lesson(f"{HOMEWORK}&part=2&embed=1"))
    answer(one, "6.13")
    content = hand_in(one.settle().reload())
    two = Tab(host.profile, f"{courses}/two").open(host.lesson("lesson=ranks&part=2"))
    host.tabs.append(two)
    expect(two.page.get_by_label("Your answer")).to_be_visible()
    expect(two.press("Contents").page.locator(".ol-contents")).to_contain_text("Safari erases them")
    open_hand_in(two, content)
    expect(two.page.locator(".site-notice")).to_contain_text("Zoë")
    expect(two.press("Next").main).to_contain_text("Right: 6.13")
    assert hand_in(two) == content


@pytest.mark.parametrize("kind", ["app", "site"])
def test_what_format_1_left_in_a_browser_opens_and_can_be_cleared(make_host, kind):
    host = make_host(kind)
    tab = host.new_tab()
    files = FORMAT_1["files"]
    tab.page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=""))
    tab.page.goto(f"{host.url}/blank")
    shared = {f"ordinal-lab:{name}": text for name, text in FORMAT_1["format1"].items()}
    state = json.loads(FORMAT_1["tab"])
    kinds = {kind.__name__ for kind in static_site().parts}
    state["parts"] = [part for part in state["parts"] if part[1] in kinds]  # the site has fewer pages
    own = {"ordinal-lab /one/": json.dumps({"state": json.dumps(state), "files": files})}
    if kind == "app":
        own = {"ordinal-lab": json.dumps({"token": "0" * 40, "state": FORMAT_1["tab"], "files": list(files)})}
        tab.page.evaluate(STORE_FILES, {digest: list(base64.b64decode(text)) for digest, text in files.items()})
    tab.page.evaluate(
        "([a, b]) => void (Object.assign(localStorage, a), Object.assign(sessionStorage, b))", [shared, own]
    )
    expect(tab.open(host.lesson("")).main).to_contain_text("One solution")
    expect(tab.status).to_be_hidden()
    [paper] = grade((File("", hand_in(tab)),)).students
    assert [mark.result for mark in paper.marks if mark.tries] == ["right later", "right at once", "right later"]

    if kind == "app":
        tab.press("My work").press("Clear my work on every page")
    else:
        tab.page.once("dialog", lambda dialog: dialog.accept())
        tab.unfold("My work").press("Clear my work")
    assert "Zoë" not in tab.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    keys = tab.page.evaluate("Object.keys(localStorage)")
    assert [key.split()[-1] for key in keys if key.startswith("ordinal-lab")] == ["Student"]


def test_a_full_storage_is_reported_until_there_is_room_and_a_lost_file_until_it_is_dismissed(make_host):
    host = make_host("app")
    tab = host.new_tab()
    tab.page.add_init_script(FULL_STORAGE)
    tab.open("/").page.evaluate("window.isFull = true")
    tab.pick("source", "Upload").upload("upload-file", "grades.csv", (FILES / "clean.csv").read_text())
    tab.drag(0, 5, 5)
    expect(tab.status).to_contain_text("not storing all of your work")
    tab.page.evaluate("window.isFull = false")
    expect(tab.status).to_be_hidden()
    edited = tab.drawn("objects").tolist()
    host.running.close()
    host.start()
    assert tab.reload().drawn("objects").tolist() == edited

    host.running.close()
    tab.page.evaluate("new Promise((done) => { indexedDB.deleteDatabase('ordinal-lab').onsuccess = () => done(); })")
    tab.page.get_by_role("button", name="FFM", exact=True).first.click()
    host.start()
    expect(tab.settle().verdict).to_contain_text("FFM")
    expect(tab.reload().status).to_contain_text("Open 'grades.csv' again")
    expect(tab.press("Dismiss").status).to_be_hidden()


def test_a_download_says_that_it_waits_for_the_server_and_starts_once_that_is_back(make_host):
    host = make_host("app")
    tab = host.new_tab().open(host.lesson(f"{HOMEWORK}&part=2"))
    host.running.close()
    answer(tab, "6.13")
    tab.page.get_by_role("button", name="Homework").click()
    tab.page.get_by_label("Your name").fill("Zoë")
    tab.page.get_by_role("button", name="Download my hand-in").click()
    message = tab.page.locator(".ol-contents").get_by_text("cannot be reached")
    expect(message).to_be_visible()
    with tab.page.expect_download(timeout=90_000) as download:
        host.start()
    content = download.value.path().read_bytes()
    assert (json.loads(content)["student"]["student"], typed_answers(content)) == ("Zoë", ["6.13"])
    expect(tab.page.locator(".ol-contents [role=status]")).to_be_hidden()


def test_a_hand_in_is_not_added_to_unnamed_answers_until_the_student_gives_the_same_name(new_tab):
    content = (ROOT / "tests/formats/hand-in-2.json").read_bytes()
    tab = new_tab("/lessons?lesson=margin&part=3")
    answer(tab, "0.55")
    open_hand_in(tab.settle().press("Contents"), content)
    expect(tab.main).to_contain_text("a student who gave no name")
    tab.press("Contents").page.get_by_label("Your name").fill("Zoë")
    expect(tab.page.get_by_role("button", name="Download my hand-in")).to_be_hidden()
    open_hand_in(tab, content)
    expect(tab.main).to_contain_text("The hand-in of 'Zoë' was added")


def test_a_drag_outlasts_streamlits_dialog_about_the_connection(make_host):
    host = make_host("app")
    tab = host.new_tab().open("/")
    tab.page.evaluate("""new MutationObserver((changes) => {
      window.hasSeenDialog ||= changes.some((each) => each.addedNodes[0]?.textContent.includes("Connection error"));
    }).observe(document.body, { childList: true })""")
    host.running.close()
    tab.drag(0, 2, 3, drop=False)
    tab.page.wait_for_function("window.hasSeenDialog", timeout=60_000)
    assert tab.page.get_by_test_id("stDialog").count() == 0
    tab.page.mouse.move(*tab.pixel_at(3, 3), steps=3)
    tab.page.mouse.up()
    tab.drag(1, 4, 3, drop=False)
    tab.page.mouse.up()
    host.start()
    assert tab.settle().drawn("objects")[:2].tolist() == [pytest.approx(place, abs=0.1) for place in ([3, 3], [4, 3])]


def test_an_answer_full_of_brackets_is_only_a_wrong_kind_of_answer(new_tab):
    tab = new_tab("/lessons?lesson=ranks&part=2")
    answer(tab, "[" * 40)
    expect(tab.settle().main).to_contain_text("Type a number")
    answer(tab, "6.13")
    expect(tab.settle().main).to_contain_text("Right: 6.13")
