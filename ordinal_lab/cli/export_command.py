"""`ordinal-lab export`: write the static site."""

import argparse
import os
from pathlib import Path

from ordinal_lab.hosts.static.export import export


def export_site(options: argparse.Namespace) -> None:
    """Write the site, and print how to serve it."""
    lessons = options.lessons or os.environ.get("ORDINAL_LAB_LESSONS")
    lessons_folder = Path(lessons) if lessons else None
    packages_folder = Path(options.packages) if options.packages else None
    size = export(Path(options.folder), lessons_folder, packages_folder)
    print(f"Wrote {size / 1e6:.1f} MB to {options.folder}. Copy that folder to any web server, or try it here with:")
    print(f"python -m http.server --bind 127.0.0.1 --directory {options.folder}")
