"""A list item's lead-ins. Each item is read with them, so a very long one is abridged. It is read whole by itself."""

from promptclf.documents import Clause

MAX_LEAD_IN = 2000  # characters


def lead_ins(clause: Clause) -> list[str]:
    """The outermost first."""
    return [abridged(lead.plain) for lead in clause.lead_in]


def standalone(clause: Clause) -> str:
    """The clause's own words in full, after its lead-ins."""
    return " ".join([*lead_ins(clause), clause.plain])


def abridged(text: str) -> str:
    """The start has the subject, and the end has what the items complete."""
    if len(text) <= MAX_LEAD_IN:
        return text
    start, end = text[: MAX_LEAD_IN // 4], text[-3 * MAX_LEAD_IN // 4 :]
    return f"{start.rpartition(' ')[0]} ... {end.partition(' ')[2]}"
