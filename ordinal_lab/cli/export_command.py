"""`ordinal-lab export`: write the static site."""

import argparse
import os
from pathlib import Path

from ordinal_lab.hosts.static.export import export


def export_site(options: argparse.Namespace) -> None:
    lessons = options.lessons or os.environ.get("ORDINAL_LAB_LESSONS")
    size = export(Path(options.folder), Path(lessons) if lessons else None, options.packages and Path(options.packages))
    print(f"Wrote {size / 1e6:.1f} MB to {options.folder}. Copy that folder to any web server, or try it here with:")
    print(f"python -m http.server --bind 127.0.0.1 --directory {options.folder}")
