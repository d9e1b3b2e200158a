"""The demo campus's public catalog, in the markup of the real one."""

import html
from collections.abc import Mapping
from typing import Any

from .campus import code_of, plan_in, subject_of
from .program_pages import page_of, program_pages

_FOLDER = "/courses-subject-code/"
_DETAIL = "text courseblockdetail detail-"


def invented_pages() -> dict[str, str]:
    """By path."""
    plan = plan_in("campus.toml")
    entries = plan["catalog"] | plan["only_on_the_site"]
    courses = {key: (*entry, plan["rules"].get(key, {})) for key, entry in entries.items()}
    titles = {key: entry[0] for key, entry in entries.items()}
    return pages_of(courses) | program_pages(plan_in("programs.toml"), titles)


def pages_of(courses: Mapping[str, Any]) -> dict[str, str]:
    """A course is its title, units, prerequisites, general education, description and rules."""
    blocks: dict[str, list[str]] = {}
    for key, course in courses.items():
        blocks.setdefault(subject_of(key) or "", []).append(_block(code_of(key), *course))
    links = "".join(f'<li><a href="{_FOLDER}{each.lower()}/">{each}</a></li>' for each in blocks)
    pages = {f"{_FOLDER}index.xml": page_of("Courses by Subject Code", f"<ul>{links}</ul>")}
    for subject, own in blocks.items():
        text = f'<div class="sc_sccoursedescs">{"".join(own)}</div>'
        pages[f"{_FOLDER}{subject.lower()}/index.xml"] = page_of(f"Courses ({subject})", text)
    return pages


def _block(
    code: str, title: str, units: str, needs: str, areas: str, about: str, rules: dict[str, str]
) -> str:
    """`rules` has the labelled lines, and may have `ends`, or `since` and `needed_before`."""
    lines = {label: text for label, text in rules.items() if label[0].isupper()}
    lines |= {"Grade Mode": lines.get("Grade Mode", "Letter."), "General Education": areas}
    heading = {"code": code, "title": f"— {title}", "hours_html": f"({units})"}
    spans = (
        f'<span class="{_DETAIL}{name}"><b>{html.escape(text)}</b></span> '
        for name, text in heading.items()
    )
    parts = [f"<h3>{''.join(spans)}</h3>"]
    if ends := rules.get("ends"):
        notice = f"Starting {ends}, this course is no longer offered."
        parts.append(f'<p class="{_DETAIL}current_desc_effective_term">{notice}</p>')
    since = rules.get("since")
    ended = "This version has ended; see updated course, below.<br/>" if since else ""
    described = f"{ended}<em>Course Description:</em> {html.escape(about)}"
    parts.append(f'<p class="courseblockextra">{described}</p>')
    if first_needs := html.escape(rules.get("needed_before", needs)):
        parts.append(f'<p class="{_DETAIL}prerequisite"><i>Prerequisite(s): </i>{first_needs}</p>')
    parts.append(f"<ul>{_items(lines)}</ul>")
    if since:
        later = _items({"Course Description": about, "Prerequisite(s)": needs} | lines)
        parts.append(
            f"<ul><li><h5>{code} — {html.escape(title)} ({units})</h5></li>{later}"
            f"<li>This course version is effective from, and including: {since}.</li></ul>"
        )
    parts.append(f'<div hidden="true"><ul>{_items(lines)}</ul></div>')
    return f'<div class="courseblock">{"".join(parts)}</div>'


def _items(lines: dict[str, str]) -> str:
    return "".join(
        f'<li><span class="label"><em>{label}:</em></span> {html.escape(text)}</li>'
        for label, text in lines.items()
        if text
    )
