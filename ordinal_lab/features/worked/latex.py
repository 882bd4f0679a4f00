"""A worked solution as two LaTeX documents: an exercise, and its solution. Both compile with pdflatex."""

import unicodedata

from ordinal_lab.features.worked.formulas import Block, Line, Lines, Step

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,graphicx}
\usepackage[margin=2.2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6ex}
% A formula that breaks where it must, and a table that shrinks if it is too wide.
\newcommand{\formula}[1]{{\raggedright\leftskip=3em\hspace*{-1.5em}#1\par}}
\newcommand{\fitted}[1]{\par\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\par}
\begin{document}
"""
_SOURCE = (
    r"Equation and theorem numbers are those of Tatarchuk, Kurakin and Mottl, \emph{Support Vector Machines for "
    r"Ranking Learning: the Full and the Truncated Fixed Margin Strategies}."
)
_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPECIAL |= {each: f"\\{each}" for each in "#$%&_{}"} | {each: f"{{{each}}}" for each in "[]-<>,'`*"}
# What LaTeX's T1 encoding has beyond ASCII.
_LETTERS = {*map(chr, range(0xA1, 0x17F)), *"–—‘’“”…€"} - {*"ĦħĸĿŀŉŦŧ"}


def literal(text: str) -> str:
    """Escape text for LaTeX. A character that pdflatex lacks is written as its code point."""
    escaped = []
    for character in unicodedata.normalize("NFKC", " ".join(text.split())):
        if " " <= character <= "~" or character in _LETTERS:
            escaped.append(_SPECIAL.get(character, character))
        else:
            escaped.append(f"{{<}}U+{ord(character):04X}{{>}}")
    return "".join(escaped)


def _formula(line: Line) -> str:
    words = "".join(rf"\quad {literal(term.words)}" for term in line if not term.tex)
    return rf"\formula{{${' '.join(term.tex for term in line)}${words}}}"


def _block(block: Block) -> str:
    if isinstance(block, Lines):
        return "\n".join(map(_formula, block.lines))
    if isinstance(block, str):
        return block
    head, *rows = (
        " & ".join(f"${term.tex}$" if term.tex else literal(term.words) for term in row) for row in block.rows
    )
    body = " \\\\\n".join(rows)
    start = rf"\fitted{{\renewcommand{{\arraystretch}}{{1.25}}\begin{{tabular}}{{r|{'r' * (len(block.rows[0]) - 1)}}}"
    return f"{start}\n{head} \\\\ \\hline\n{body}\n\\end{{tabular}}}}"


def _document(title: str, parts: list[str]) -> str:
    return _PREAMBLE + "\n\n".join(
        [rf"\section*{{{literal(title)}}}", *parts, rf"\medskip{{\small {_SOURCE}}}", "\\end{document}\n"]
    )


def exercise(title: str, steps: list[Step]) -> str:
    """Write the exercise. It gives the objects and the multipliers, which need a solver, and asks for the rest."""
    tasks = [
        "\n\n".join([rf"\item {step.task}", *map(_block, [step.blocks[i] for i in step.given])])
        for step in steps
        if step.task
    ]
    return _document(
        f"Exercise: {title}", [*map(_block, steps[0].blocks), r"\begin{enumerate}", *tasks, r"\end{enumerate}"]
    )


def solution(title: str, steps: list[Step]) -> str:
    """Write the solution, with a subsection for each step."""
    parts = [*map(_block, steps[0].blocks)]
    for number, step in enumerate(steps[1:], 1):
        parts += [rf"\subsection*{{{number}. {step.title}}}", *map(_block, step.blocks)]
    return _document(f"Solution: {title}", parts)
