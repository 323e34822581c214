"""A line of text on a page."""

from dataclasses import dataclass


@dataclass(slots=True)
class Line:
    """Distances are in points, from the left and the top of the page as it is read."""

    text: str
    left: float
    right: float
    y: float  # of its middle
    height: float
    margin: float = 0  # where the lines of its column end

    def is_level_with(self, other: Line) -> bool:
        return abs(self.y - other.y) < min(self.height, other.height) / 2

    def extend(self, other: Line) -> None:
        self.text += " " + other.text
        self.right = other.right
