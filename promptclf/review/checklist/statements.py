"""Reads a checklist: a list of strings, a text file with a statement a line, or a YAML file."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from promptclf.documents.decoding import text_of
from promptclf.errors import SettingError
from promptclf.prompt_files import PROMPTS
from promptclf.review.checklist.verdict import CONTRADICTION, ENTAILMENT, LABELS, NOT_MENTIONED
from promptclf.task import fold

MAX_STATEMENTS, MAX_CHARACTERS, MAX_BYTES = 200, 400, 250_000

_YAML = (".yaml", ".yml", ".json")
_NOT_PLAIN = (".csv", ".tsv", ".xls", ".xlsx", ".doc", ".docx", ".odt", ".pdf", ".rtf", ".htm", ".html")
_ANSWERS = {
    ENTAILMENT: ("entailed", "confirmed", "yes", "true"),
    CONTRADICTION: ("contradicted", "no", "false"),
    NOT_MENTIONED: ("not_mentioned", "absent", "silent"),
}
_LABEL_OF = {fold(word): label for label, words in _ANSWERS.items() for word in (label, *words)}
_KEYS = {"statement": "statement", "text": "statement", "expect": "expect", "expected": "expect", "name": "name"}
_ABOUT = ("title", "name", "description", "version", "author")  # beside a list, these describe the checklist
_MARKER = re.compile(
    r"(?:(?:[•●▪◦·■☐☑☒✓\uf0b7\uf0a7]|[-–—*+](?=\s|[A-Z])|\[[ xX]?\]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)"
    r"|\d{1,3}\.(?=[^\W\d])|(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\.(?=\s)|\d{1,3}(?:\.\d{1,2})+\.?(?=\s+[A-Z])"
    r"|\d{1,3}(?:\t|:\s|\s[-–]\s))\s*)+"
)
_RULE = re.compile(r"[-=_*~]{3,}")


@dataclass(frozen=True)
class Statement:
    text: str
    name: str | None = None
    expected: tuple[str, ...] = (ENTAILMENT,)


@dataclass(frozen=True)
class Checklist:
    statements: list[Statement]
    headings: list[str] = field(default_factory=list)
    """The lines of a text file that were taken for titles."""


def load(source: str | os.PathLike[str] | Sequence[str]) -> Checklist:
    if isinstance(source, str | os.PathLike):
        path = _find(source)
        name, text = str(path), _read(path)
        checklist = _from_yaml(name, text) if path.suffix.lower() in _YAML else _from_text(name, text)
    elif isinstance(source, Sequence) and all(isinstance(text, str) for text in source):
        name = "The checklist"
        checklist = Checklist([_statement(f"Statement {n}", text) for n, text in enumerate(source, 1)])
    else:
        raise SettingError("A checklist is a built-in name, the path of a file, or a list of strings.")
    if not checklist.statements:
        raise SettingError(f"{name} holds no statement.")
    if (count := len(checklist.statements)) > MAX_STATEMENTS:
        raise SettingError(f"{name} holds {count:,} statements, and the limit is {MAX_STATEMENTS}: split it.")
    return checklist


def _find(name: str | os.PathLike[str]) -> Path:
    known = {path.stem: path for path in (PROMPTS / "checklists").glob("*.yaml")}
    path = known.get(name.lower()) if isinstance(name, str) else None
    if not os.path.isfile(path := path or Path(os.path.expanduser(name))):  # noqa: PTH111, PTH113 (they take any name)
        raise SettingError(
            f"There is no checklist {str(name)[:200]!r}. Name a text or YAML file, or {', '.join(known)}."
        )
    return path


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SettingError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise SettingError(f"{path} is over the limit of {MAX_BYTES // 1000} kB.")
    if path.suffix.lower() in _NOT_PLAIN or (text := text_of(data)) is None:
        raise SettingError(f"{path} is not a plain checklist: save it as UTF-8 text, a statement a line, or as YAML.")
    return text.replace("\xa0", " ")  # as in text from a web page, which YAML takes for no space


def _statement(place: str, text: str, name: str | None = None, expected: Sequence[str] = (ENTAILMENT,)) -> Statement:
    text = " ".join(text.split())
    if len(text.split()) < 2 or not re.search(r"[^\W\d_]", text):
        raise SettingError(f'{place}: {text!r} is no statement. Write a sentence, such as "Liability is capped."')
    if len(text) > MAX_CHARACTERS:
        raise SettingError(f"{place}: a statement may have {MAX_CHARACTERS} characters, not {len(text):,}: split it.")
    for word in expected or [""]:
        if fold(word) not in _LABEL_OF:
            raise SettingError(f"{place}: expect is one or more of {', '.join(LABELS)}, not {word[:60]!r}.")
    return Statement(text, name, tuple(dict.fromkeys(_LABEL_OF[fold(word)] for word in expected)))


@dataclass
class _Line:
    number: int
    text: str
    marked: bool  # it has a bullet or a number
    apart: bool = False  # a blank line follows it
    underlined: bool = False

    @property
    def is_sentence(self) -> bool:
        return self.text.rstrip("\"'”’)").endswith((".", "?", "!", ";"))


def _lines(source: str) -> list[_Line]:
    """Without comments and markers. A wrapped line is joined to the one before."""
    lines: list[_Line] = []
    for number, raw in enumerate(source.splitlines(), 1):
        text, last = raw.replace("**", "").strip(), lines[-1] if lines else None
        if not text or text.startswith(("#", "//")) or _RULE.fullmatch(raw.strip()):
            if last:
                last.underlined |= bool(_RULE.fullmatch(text)) and not last.apart and not last.is_sentence
                last.apart = True
            continue
        marker = _MARKER.match(text)
        if last and not (marker or last.apart or last.is_sentence or last.text.endswith(":")):
            hangs = last.marked and raw[0].isspace()
            if len(last.text) <= MAX_CHARACTERS and (hangs or (text[0].islower() and not last.text[0].islower())):
                last.text += f" {text}"
                continue
        if text := text[marker.end() if marker else 0 :]:
            lines.append(_Line(number, text, bool(marker)))
    return lines


def _from_text(name: str, source: str) -> Checklist:
    lines, statements, headings, lead_in = _lines(source), [], [], ""
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if following and _is_heading(line, following, line is lines[0]):
            lead_in = line.text.removesuffix(":") if line.text.endswith(":") else ""
            if not (lead_in and following.text[0].islower()):
                headings.append(line.text)
            continue
        lead_in = lead_in if line.text[0].islower() else ""  # "The Supplier must:", then "(a) keep records"
        statements.append(_statement(f"{name}, line {line.number}", f"{lead_in} {line.text}"))
    return Checklist(statements, headings)


def _is_heading(line: _Line, following: _Line, first: bool) -> bool:
    if line.underlined or line.text.endswith(":"):
        return True
    if line.is_sentence:
        return False
    capitals = all(not word[0].islower() for word in line.text.split() if len(word) > 3)
    set_off = (following.marked and not line.marked) or (first and line.apart and not following.apart)
    titled = first and not line.marked and "checklist" in line.text.lower()
    return set_off or titled or (capitals and following.is_sentence and len(line.text.split()) < 8)


def _from_yaml(name: str, source: str) -> Checklist:
    try:
        root = yaml.compose(source, yaml.BaseLoader)
        return Checklist(list(_YamlReader(name).entries(root)) if root else [])
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Indent with spaces, and put quotes round text with a colon"
        raise SettingError(f"{name}, line {line}: {error.problem}. {hint}.") from None
    except yaml.YAMLError, RecursionError:
        raise SettingError(f"{name} cannot be read as YAML.") from None


class _YamlReader:
    """Lists and mappings may be nested, as groups. Every value stays a string."""

    def __init__(self, file: str) -> None:
        self._file, self._seen = file, set[int]()

    def entries(self, node: yaml.Node, name: str | None = None) -> Iterator[Statement]:
        if id(node) in self._seen:  # a few aliases can stand for gigabytes
            raise SettingError(f"{self._place(node)}: aliases are not read: write the value out.")
        self._seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                yield from self.entries(item)
        elif isinstance(node, yaml.MappingNode):
            yield from self._mapping(node, name)
        elif name and fold(node.value) in _LABEL_OF:  # "Liability is capped: yes"
            yield _statement(self._place(node), name, None, [node.value])
        elif name and len(node.value.split()) < 3 and not node.value.endswith("."):  # "Governing law: New York"
            yield _statement(self._place(node), f"{name}: {node.value}".strip(": "))
        elif len(self._seen) == 1 and node.start_mark.line < node.end_mark.line:
            raise SettingError(f'{self._file}: start each statement with "- ", or name the file .txt.')
        else:
            yield _statement(self._place(node), node.value, name)

    def _mapping(self, node: yaml.MappingNode, name: str | None) -> Iterator[Statement]:
        pairs = [(self._text(key), value) for key, value in node.value]
        fields = {_KEYS.get(key.lower(), key): value for key, value in pairs}
        if "statement" not in fields and "expect" not in fields:
            grouped = any(not isinstance(value, yaml.ScalarNode) for _, value in pairs)
            for key, value in pairs:
                if not (grouped and key.lower() in _ABOUT and isinstance(value, yaml.ScalarNode)):
                    yield from self.entries(value, key)
            return
        if fields.keys() - _KEYS.values() or len(fields) < len(pairs) or not ("statement" in fields or name):
            raise SettingError(f"{self._place(node)}: an entry has one `statement`, and may have `expect` and `name`.")
        expected = [ENTAILMENT]
        if expect := fields.get("expect"):
            expected = list(map(self._text, expect.value if isinstance(expect, yaml.SequenceNode) else [expect]))
        text, name = (self._text(fields["statement"]), name) if "statement" in fields else (name or "", None)
        yield _statement(self._place(node), text, self._text(fields["name"]) if "name" in fields else name, expected)

    def _text(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise SettingError(f"{self._place(node)}: this must be plain text. Put quotes round it.")
        return str(node.value)

    def _place(self, node: yaml.Node) -> str:
        return f"{self._file}, line {node.start_mark.line + 1}"
