"""A lesson's Markdown as HTML. It comes from the host's own files; HTML inside it still stays text."""

import re
from functools import cache, lru_cache
from html import escape
from typing import Any

from ordinal_lab.figures import style

_COLOURED = re.compile(r":([a-z]+)\[([^\[\]]*)\]")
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
