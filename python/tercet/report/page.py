"""The HTML. All text passes through `escape` here, and nowhere else is markup made."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape

from .content import Absent, Headline, Item, Plot, Report, Table
from .drawing import WIDTH, svg_of
from .stylesheet import STYLESHEET

POLICY = (
    "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
    f"style-src 'sha256-{b64encode(sha256(STYLESHEET.encode()).digest()).decode()}'"
)
SYMBOL = re.compile(r"\b([nTvLkχ\N{GREEK SMALL LETTER RHO}])_(ref|ti|i|T|θ)(?![A-Za-z_])")
NOTICES_SHOWN, ROWS_SHOWN = 8, 60


def with_symbols(text: str) -> str:
    """For our own words and units, in which v_ti has a subscript. Not for users' names."""
    return SYMBOL.sub(r"\1<sub>\2</sub>", escape(text))


def with_code(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def headline(item: Headline) -> str:
    return (
        f'<div class="headline"><dt>{with_symbols(item.label)}</dt>'
        f"<dd><b>{escape(item.value)}</b> <span>{with_symbols(item.units)}</span></dd>"
        f'<dd class="note">{with_symbols(item.note)}</dd></div>'
    )


def notice(kind: str, title: str, lines: Sequence[str]) -> str:
    def listed(some: Sequence[str]) -> str:
        return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in some)}</ul>"

    if not lines:
        return ""
    first, rest = lines[:NOTICES_SHOWN], lines[NOTICES_SHOWN:]
    more = f"<details><summary>{len(rest)} more</summary>{listed(rest)}</details>" if rest else ""
    return f'<div class="notice {kind}"><h2>{escape(title)}</h2>{listed(first)}{more}</div>'


def figure(plot: Plot) -> str:
    address = "data:image/svg+xml;base64," + b64encode(svg_of(plot)).decode()
    name = re.sub(r"\W+", "-", plot.title.lower(), flags=re.ASCII).strip("-")
    width, height = (round(96 * inches) for inches in (WIDTH, plot.height))
    return (
        f'<figure id="{name}">'
        f'<div class="bar"><h3>{escape(plot.title)}</h3>'
        f'<a download="{name}.svg" href="{address}">Save SVG</a></div>'
        f'<img width="{width}" height="{height}" alt="{escape(f"{plot.title}. {plot.caption}")}" '
        f'src="{address}"><figcaption>{with_symbols(plot.caption)}</figcaption></figure>'
    )


def table(item: Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        marked = []
        for column, cell in enumerate(cells):
            text = with_symbols(cell) if tag == "th" or column in item.symbolic else escape(cell)
            kind = ' class="number"' if column in item.numeric else ""
            marked.append(f"<{tag}{kind}>{text}</{tag}>")
        return f"<tr>{''.join(marked)}</tr>"

    head = f"<thead>{row('th', item.header)}</thead>" if item.header else ""
    body = "\n".join(row("td", cells) for cells in item.rows)
    return (
        f"<details{'' if item.folded else ' open'}><summary>{escape(item.title)}</summary>"
        f'<div class="scroll{" long" * (len(item.rows) > ROWS_SHOWN)}">'
        f'<table class="{"columns" if item.header else "facts"}">'
        f"{head}<tbody>{body}</tbody></table></div></details>"
    )


def section(title: str, items: Sequence[Item]) -> str:
    plots = "\n".join(figure(item) for item in items if isinstance(item, Plot))
    absent = "\n".join(
        f'<p class="absent"><b>{escape(item.title)}:</b> {with_code(item.advice)}</p>'
        for item in items
        if isinstance(item, Absent)
    )
    tables = "\n".join(table(item) for item in items if isinstance(item, Table))
    grid = f'<div class="plots">{plots}</div>' if plots else ""
    return f"<section><h2>{escape(title)}</h2>\n{grid}\n{absent}\n{tables}</section>"


def page(
    report: Report, facts: Sequence[str], warnings: Sequence[str], sections: dict[str, list[Item]]
) -> str:
    state = ("stopped", "Not completed") if report.ending else ("completed", "Completed")
    body = "\n".join(section(title, items) for title, items in sections.items())
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(report.title)} · Tercet</title>
<link rel="icon" href="data:,">
<style>{STYLESHEET}</style>
</head>
<body>
<header>
<p class="kind">Tercet · {escape(report.kind)}</p>
<h1>{escape(report.title)}</h1>
<p class="facts"><span class="state {state[0]}">{state[1]}</span>
{"".join(f"<span>{escape(fact)}</span>" for fact in facts if fact)}</p>
</header>
<main>
{notice("ending", "How the run ended", [report.ending] if report.ending else [])}
<dl class="headlines">{"".join(map(headline, report.headlines))}</dl>
{notice("warning", "Doubts about the results", report.doubts)}
{notice("warning", "Warnings", warnings)}
{body}
</main>
</body>
</html>
"""
