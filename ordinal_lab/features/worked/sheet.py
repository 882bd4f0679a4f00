"""A worked solution as stage/static/sheet.js shows it, with its formulas in MathML."""

from functools import lru_cache
from typing import Any

from ordinal_lab.features.worked.formulas import Block, Line, Lines, Step, Table


@lru_cache(20_000)
def _mathml(tex: str) -> str:
    from latex2mathml.converter import convert

    return convert(tex)


def _terms(line: Line) -> list[dict[str, Any]]:
    return [
        ({"math": _mathml(term.tex)} if term.tex else {"text": term.words}) | {"objects": term.objects} for term in line
    ]


def _block(block: Block) -> dict[str, Any]:
    if isinstance(block, Table):
        return {"kind": "table", "rows": [*map(_terms, block.rows)]}
    if isinstance(block, Lines):
        return {"kind": "short" if block.are_short else "long", "rows": [*map(_terms, block.lines)]}
    pieces = [{"math": _mathml(piece)} if i % 2 else {"text": piece} for i, piece in enumerate(block.split("$"))]
    return {"kind": "text", "rows": [pieces]}


def sheet(steps: list[Step]) -> list[dict[str, Any]]:
    """Convert the steps to JSON data for the browser."""
    return [{"title": step.title, "blocks": [*map(_block, step.blocks)]} for step in steps]
