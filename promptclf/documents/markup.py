"""Find the Markdown markup to hide. List markers and a heading's "#" stay, because they give the structure."""

import html
import re
from collections.abc import Iterator

from promptclf.documents.view import Edit

_HIDDEN = re.compile(
    r"""\A---\n(?:[\w-]++:.*+\n){1,30}---$                      # front matter
    | <!--[^<>]{0,2000}--> | ^\[[^\]\n]{1,100}\]:[ ]\S++$       # comments, link targets
    | ~~[^~\n]{1,2000}~~                                        # struck-out words
    | </?(?:a|b|i|u|em|strong|span|div|p|sup|sub|ins|mark|center)(?:\s[^<>]{0,300})?>
    | ^(?:[ ]{0,3}>[ ]?)++ | ^```.*+ | `++ | [ ]\#{1,6}$ | \\(?=[^\w\s]|_|$)""",
    re.MULTILINE | re.VERBOSE,
)
_LINK = re.compile(r"!?\[(?P<words>[^\[\]]{1,300})\]\((?:[^()\s]|\([^()\s]{0,50}\)){1,500}+(?: \"[^\"\n]{0,200}\")?\)")
# The words end before the paragraph does, and before the same mark opens again.
_EMPHASIS = [
    re.compile(
        rf"""(?<![\\*_{word}]) {mark} (?![\s*_\]])
        (?P<words> (?: (?!\n[ ]*\n | \s{mark}[^\s*_]) . ){{1,2000}}? ) (?<![\s\\\[]) {mark} (?![*_{word}])""",
        re.DOTALL | re.VERBOSE,
    )
    for mark, word in [(r"\*{3}", ""), (r"\*\*", ""), (r"\*", r"\w"), ("__", r"\w"), ("_", r"\w")]
]


def markup(text: str) -> Iterator[Edit]:
    """Yield the edits that leave a Markdown text's words."""
    for match in _HIDDEN.finditer(text):
        yield *match.span(), ""
    for match in re.finditer(r"<br ?/?>", text):
        yield *match.span(), "\n"
    for match in re.finditer(r"&#?\w{2,8};", text):
        if len(character := html.unescape(match[0])) == 1:
            yield *match.span(), character
    for pattern in [_LINK, *_EMPHASIS]:
        for match in pattern.finditer(text):
            yield match.start(), match.start("words"), ""
            yield match.end("words"), match.end(), ""


def heading_marks(text: str) -> list[Edit]:
    """The edits that take the "#" off each heading, for a reader who is shown headings in another way."""
    return [(*match.span(), "") for match in re.finditer(r"(?m)^#{1,6} +", text)]
