"""A lesson's Markdown as HTML. It comes from the host's own files; HTML inside it still stays text."""

import re
from functools import cache, lru_cache
from html import escape, unescape
from typing import Any

from ordinal_lab.figures import style

_COLOURED = re.compile(r":([a-z]+)\[([^\[\]]*)\]")
# As in Pandoc, "$5 or $6" is no formula.
_FORMULA = re.compile(r"\$(?=\S)([^$]+)(?<=\S)\$(?!\d)")
_MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover"),
}
_HARMLESS_ATTRIBUTES = {"mathvariant", "stretchy", "fence", "form", "accent", "displaystyle", "width"}
_THRESHOLD = re.compile(r"h[₀-₉]+(?![^<]*>)")


@cache
def _markdown() -> Any:
    """Return the Markdown parser, which typesets `$formulas$` as MathML."""
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(tex: str, options: dict[str, Any]) -> str:
        try:
            return convert(
                tex.replace("<", r"\lt ").replace(">", r"\gt "),
                display="block" if options["display_mode"] else "inline",
            )
        except Exception:  # the converter has a dozen errors with no common base
            return f"<code>{escape(tex)}</code>"

    return MarkdownIt("js-default").use(dollarmath_plugin, renderer=formula, double_inline=True, allow_digits=False)


@lru_cache(2_000)
def html(text: str, rank_names: tuple[str, ...], is_inline: bool = False) -> str:
    """Convert a lesson's text to HTML.

    A rank in italics gets its shape and colour, and a threshold its ring. `:slack[δ]` styles δ like that mark.
    """
    made = str(_markdown().renderInline(text) if is_inline else _markdown().render(text))
    for rank, name in enumerate(rank_names):
        mark = (
            f'class="ol-rank" data-symbol="{style.rank_symbol(rank)}" '
            f'style="--rank:{style.rank_colour(rank, len(rank_names))}"'
        )
        made = made.replace(f"<em>{escape(name, quote=False)}</em>", f"<em {mark}>{escape(name)}</em>")
    made = _COLOURED.sub(r'<span data-mark="\1">\2</span>', made)
    return _THRESHOLD.sub(r'<span class="ol-threshold">\g<0></span>', made)


def _harmless_formula(tex: str) -> str:
    """Typeset a formula that came with a link or a file. Only MathML's own elements and a few attributes are kept."""
    from latex2mathml.converter import convert_to_element

    def written(element: Any) -> str:
        tag = element.tag if element.tag in _MATHML else "mrow"
        kept = [f' {name}="{escape(value)}"' for name, value in element.attrib.items() if name in _HARMLESS_ATTRIBUTES]
        return f"<{tag}{''.join(kept)}>{escape(unescape(element.text or ''))}{''.join(map(written, element))}</{tag}>"

    try:
        return written(convert_to_element(tex))
    except Exception:  # the converter has a dozen errors with no common base
        return escape(f"${tex}$")


@lru_cache(400)
def with_formulas(text: str) -> str | None:
    """Return a deck's text as HTML in which only `$formulas$` are typeset, or None if it has none."""
    parts = _FORMULA.split(text)
    if len(parts) == 1:
        return None
    return "".join(_harmless_formula(part) if place % 2 else escape(part) for place, part in enumerate(parts))
