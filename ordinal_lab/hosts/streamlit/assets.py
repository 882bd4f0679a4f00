"""Serves the stage's scripts, the host's own scripts and plotly.js, as files that a browser fetches only once."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

HOST = Path(__file__).parent / "static"
STAGE = Path(str(files("ordinal_lab.stage") / "static"))
PLOTLY = Path(str(files("plotly") / "package_data"))


class _UnchangingFiles(StaticFiles):
    """Static files that a browser may keep for good."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["cache-control"] = "public, max-age=31536000, immutable"
        if str(arguments[0]).endswith(".js"):  # the Windows registry can give another type, which browsers refuse
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


@cache
def url_paths() -> dict[Path, str]:
    """Return the URL path of each folder. The path changes with the content, so no browser keeps an older version."""
    scripts = sorted([*HOST.iterdir(), *STAGE.iterdir()])
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in scripts)).hexdigest()[:10]
    plotly_size = (PLOTLY / "plotly.min.js").stat().st_size
    return {HOST: f"assets/host-{digest}", STAGE: f"assets/stage-{digest}", PLOTLY: f"assets/plotly-{plotly_size}"}


def mounts(base_path: str) -> list[Mount]:
    return [Mount(f"{base_path}/{path}", _UnchangingFiles(directory=folder)) for folder, path in url_paths().items()]
