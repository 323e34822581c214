"""Text with parts taken out, which remembers where its characters came from."""

from bisect import bisect_right
from collections.abc import Iterable

from promptclf.documents.parts import Span

Edit = tuple[int, int, str]  # start, end, replacement


class View:
    """`source` after `edits`. Of two edits that overlap, the first wins."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        parts: list[str] = []
        self._starts = [0]  # where each stretch starts in the view...
        self._origins = [0]  # ...and in the source
        done = length = 0
        for start, end, replacement in sorted(edits):
            if start >= done:
                parts += [source[done:start], replacement]
                length += start - done + len(replacement)
                self._starts.append(length)
                self._origins.append(end)
                done = end
        self.text = "".join(parts) + source[done:]

    def source_span(self, start: int, end: int) -> Span:
        """Map a span of the view, which must not be empty, back to the source."""
        return self._origin(start), self._origin(end - 1) + 1

    def position(self, origin: int) -> int:
        """Map an offset of the source to the view. One inside an edit goes to the edit's end."""
        index = bisect_right(self._origins, origin) - 1
        return min([self._starts[index] + origin - self._origins[index], *self._starts[index + 1 : index + 2]])

    def _origin(self, offset: int) -> int:
        index = bisect_right(self._starts, offset) - 1
        return self._origins[index] + offset - self._starts[index]
