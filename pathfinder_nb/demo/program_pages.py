"""The demo campus's majors and minors, in the markup of the real catalog.

A program is written as lines, one for each row of its tables:

    # Depth Subject Matter           a section; `##` is a subsection
    CODE 120 | 4                     a course, and what the column of units prints
    or CODE 130 & CODE 140           an alternative to the row above, of two that go together
    Choose one:[^1] | 3-4            any other words are a comment; this one has a footnote
    - CODE 150                       an indented row, of any kind
    Total Units | 64                 the table's sum
    [^1]: Words.                     a footnote, printed after its table
    == Applied Track                 a heading, under which a new table starts
    > Words.                         a paragraph, outside the tables
"""

import html
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping

from .campus import FULL_CODE, code_of, key_of

_FOLDER = "/departments-programs-degrees/"
_DEGREES = {"Bachelor of Arts": "ab", "Bachelor of Science": "bs"}
_HEADERS = {"#": "areaheader", "##": "areasubheader"}
_MARK = re.compile(r"\[\^(\w+)\]")
_INDENT = 'style="margin-left:20px;" class="blockindent"'
_TABLE_HEAD = (
    '<thead><tr class="hidden noscript"><th scope="col">Code</th><th scope="col">Title</th>'
    '<th scope="col" class="hourscol">Units</th></tr></thead>'
)


def program_pages(
    programs: Mapping[str, str | Iterable[str]], course_titles: Mapping[str, str] | None = None
) -> dict[str, str]:
    """The index and each program's page, by path. Rows are a list of lines, or one text."""
    pages, links = {}, []
    for title, rows in programs.items():
        given = rows.splitlines() if isinstance(rows, str) else rows
        lines = [line.strip() for line in given if line.strip()]
        folder, text = _folder_of(title), "\n".join(_parts(lines, course_titles or {}))
        pages[f"{folder}index.xml"] = page_of(title, text, "requirementstext")
        links.append(f'<li><a href="{folder}">{html.escape(title)}</a></li>')
    index = f'<div class="az_sitemap"><ul>{"".join(links)}</ul></div>'
    return pages | {f"{_FOLDER}index.xml": page_of("Programs", index, "programsanddegreestext")}


def page_of(title: str, text: str, element: str = "text") -> str:
    """Any page of the catalog: XML with HTML inside."""
    return (
        f'<?xml version="1.0"?>\n<courseleaf><title>{html.escape(title)}</title>'
        f"<{element}><![CDATA[{text}]]></{element}></courseleaf>"
    )


def _folder_of(title: str) -> str:
    name, _, degree = title.rpartition(", ")
    department, ending = (
        "-".join(re.findall(r"\w+", each.lower())) for each in (name, _DEGREES.get(degree, degree))
    )
    return f"{_FOLDER}{department}/{department}-{ending}/"


def _parts(lines: list[str], titles: Mapping[str, str]) -> Iterator[str]:
    for opening, run in itertools.groupby(lines, _opening_of):
        texts = [line.removeprefix(opening) for line in run]
        if opening == "== ":
            yield from (f'<h2 class="toggle">{_marked(text)}</h2>' for text in texts)
        elif opening == "> ":
            yield from (f"<p>{_marked(text)}</p>" for text in texts)
        elif opening == "[^":
            yield f'<dl class="sc_footnotes">{"".join(map(_footnote, texts))}</dl>'
        else:
            rows = "\n".join(_row(text, titles) for text in texts)
            yield f'<table class="sc_courselist">{_TABLE_HEAD}<tbody>{rows}</tbody></table>'


def _opening_of(line: str) -> str:
    """Empty for a row of a table."""
    return next((each for each in ("== ", "> ", "[^") if line.startswith(each)), "")


def _footnote(text: str) -> str:
    mark, _, words = text.partition("]: ")
    return f'<dt><sup>{mark}</sup></dt><dd><p class="noindent">{html.escape(words)}</p></dd>'


def _row(line: str, titles: Mapping[str, str]) -> str:
    is_indented = line.startswith("- ")
    text, _, units = (part.strip() for part in line.removeprefix("- ").partition("|"))
    hours = f'<td class="hourscol">{html.escape(units)}</td>'
    if keys := _keys_in(text.removeprefix("or ")):
        codes = "<br/>&amp; ".join(f'<span class="code_bubble">{code_of(k)}</span>' for k in keys)
        title = "<br/>and ".join(html.escape(titles.get(key, f"Title of {key}")) for key in keys)
        title += "".join(f"<sup>{mark}</sup>" for mark in _MARK.findall(text))
        if text.startswith("or "):
            cell = f'<td class="codecol orclass">{_indented(f"or {codes}", is_indented)}</td>'
            return f'<tr class="orclass">{cell}<td colspan="2">{title}</td></tr>'
        cell = f'<td class="codecol">{_indented(codes, is_indented)}</td>'
        return f"<tr>{cell}<td>{title}</td>{hours}</tr>"
    if text == "Total Units":
        return f'<tr class="listsum"><td colspan="2">{text}</td>{hours}</tr>'
    opening, _, rest = text.partition(" ")
    kind = _HEADERS.get(opening, "")
    style = "commentindent" if is_indented else kind
    comment = f'<span class="courselistcomment {style}">{_marked(rest if kind else text)}</span>'
    return f'<tr class="{kind}"><td colspan="2">{_indented(comment, is_indented)}</td>{hours}</tr>'


def _keys_in(text: str) -> list[str]:
    """Empty unless the text is only courses."""
    codes = [each.replace(" ", "") for each in _MARK.sub("", text).split("&")]
    return list(map(key_of, codes)) if all(map(FULL_CODE.fullmatch, codes)) else []


def _indented(content: str, is_indented: bool) -> str:
    return f"<div {_INDENT}>{content}</div>" if is_indented else content


def _marked(text: str) -> str:
    return _MARK.sub(r"<sup>\1</sup>", html.escape(text))
