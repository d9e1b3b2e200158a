"""Reads the public catalog's pages. Whatever does not look as it should is an error."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.codes import compact, parse_code
from ...core.errors import InvalidReplyError
from ...core.language import Phrase, say
from ...core.terms import parse_term
from .entries import EFFECTIVE, VERSION_ENDED, Entry, Shelf, ending_in, labelled

_SUBJECT_LINK = re.compile(r"/courses-subject-code/([a-z]{2,4})/?(?:index\.\w+)?$", re.IGNORECASE)
_NEW_HEADING = re.compile(r"[^—–]+[—–] (?P<title>.+?) ?(?P<units>\([^()]+\))")
_OWN_LABEL = re.compile(r"(?P<label>[A-Z][\w ()/&-]{2,40}): (?P<text>.+)")
_SIGN_OF_A_COURSE = re.compile(r"\b[A-Z]{3,4} \d{3}|\(\d[\d.-]* units?\)")

_NOT_A_PAGE = Phrase("it is not a catalog page", "它不是课程目录页面")
_NO_SUBJECTS = Phrase("it links to no subject", "其中没有任何学科的链接")
_NO_COURSES = Phrase("no course can be found on it", "其中找不到任何课程")
_NO_HEADING = Phrase("a course lacks its code, title or units", "有课程缺少代码、名称或学分")
_ODD_LINE = Phrase("{course} has a line that we cannot place", "{course} 中有无法识别的内容")


class _ChangedError(Exception):
    """Its argument says how."""


def read_subjects(page: bytes, url: str) -> dict[str, str]:
    """The codes that the list of subjects links to, each with the name on its link."""
    names = {}
    for link in html_of(page, url).css("a"):
        if found := _SUBJECT_LINK.search(link.attributes.get("href") or ""):
            names[found[1].upper()] = text_of(link).partition(" (")[0]
    if not names:
        raise changed_page(url, _NO_SUBJECTS.say())
    return names


def read_courses(page: bytes, url: str) -> Shelf:
    """Of one subject. A page may have none, if it says a few words in their place."""
    html = html_of(page, url)
    # The lines are repeated there, for printing.
    for copy in html.css("div.courseblock div[hidden]"):
        copy.decompose()
    for line_break in html.css("br"):
        line_break.replace_with(" ")
    blocks, words = html.css("div.courseblock"), text_of(html.root)
    if not blocks and (not words or _SIGN_OF_A_COURSE.search(words)):
        raise changed_page(url, _NO_COURSES.say())
    try:
        return Shelf(_course(block, url.removesuffix("index.xml")) for block in blocks)
    except _ChangedError as error:
        raise changed_page(url, str(error)) from None


def html_of(page: bytes, url: str) -> LexborHTMLParser:
    """A page is XML whose elements hold HTML."""
    parts = (each.text or "" for each in root_of(page, url) if each.tag != "title")
    return LexborHTMLParser("".join(parts))


def root_of(page: bytes, url: str) -> ElementTree.Element:
    try:
        root = ElementTree.fromstring(page)
    except ElementTree.ParseError:
        root = None
    if root is None or root.tag != "courseleaf":
        raise changed_page(url, _NOT_A_PAGE.say())
    return root


def _course(block: LexborNode, url: str) -> Entry:
    """Its latest version. Each later one is nested in the block, under a heading of its own."""
    names = ("code", "title", "hours_html")
    code, title, units = (text_of(block.css_first(f".detail-{name}")) for name in names)
    parsed = parse_code(code)
    key = parsed.key if parsed else compact(code)
    versions: list[tuple[str, str, list[str]]] = [(title.lstrip("—– "), units, [])]
    for line in block.css("p, li"):
        if line.css_first("h5") is None:
            versions[-1][2].append(text_of(line))
        elif heading := _NEW_HEADING.fullmatch(text_of(line)):
            versions.append((heading["title"], heading["units"], []))
        else:
            raise _ChangedError(_NO_HEADING.say())
    _check_all_is_read(block, key, [line for _, _, lines in versions for line in lines])
    latest = None
    for title, units, lines in versions:
        entry = _version(key, title, units, lines)._replace(catalog_url=url)
        if latest:
            ends = entry.ends or latest.ends
            entry = entry._replace(earlier=latest._replace(superseded=True), ends=ends)
        latest = entry
    assert latest
    return latest


def _version(key: str, title: str, units: str, lines: list[str]) -> Entry:
    found: dict[str, str] = {}
    ends, is_superseded = None, False
    for whole in lines:
        line, ending = ending_in(whole)
        line, ended = VERSION_ENDED.subn("", line)
        ends, is_superseded = ends or ending, is_superseded or ended > 0
        before, known = labelled(line)
        if other := _OWN_LABEL.fullmatch(before):
            known[other["label"]] = other["text"]
        elif before:
            raise _ChangedError(_ODD_LINE.say(course=key))
        found |= known
    entry = Entry.of(key, title, units, found)
    if not (key and title and entry.units):
        raise _ChangedError(_NO_HEADING.say())
    begins = parse_term(found.get(EFFECTIVE, ""))
    return entry._replace(begins=begins, ends=ends, superseded=is_superseded)


def _check_all_is_read(block: LexborNode, key: str, lines: list[str]) -> None:
    """A rule that moved to other markup would otherwise be lost in silence."""
    headings = [text_of(each) for each in block.css("h3, h5")]
    if _length(text_of(block)) > sum(map(_length, [*headings, *lines])):
        raise _ChangedError(_ODD_LINE.say(course=key))


def _length(text: str) -> int:
    return len(text) - text.count(" ")


def text_of(node: LexborNode | None) -> str:
    return " ".join(node.text().replace("\u200b", "").split()) if node else ""


def changed_page(url: str, how: str) -> InvalidReplyError:
    return InvalidReplyError(
        say(
            f"The catalog's page {url} is not in the shape that we know: {how}. Check the "
            "catalog_url setting, upgrade pathfinder-nb, or use a catalog file.",
            f"课程目录页面 {url} 的格式与我们所知的不同：{how}。"
            "请检查 catalog_url 设置、升级 pathfinder-nb，或改用课程目录文件。",
        ),
        url=url,
    )
