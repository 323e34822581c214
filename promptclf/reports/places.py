"""How a report says where some words are."""

from promptclf.review import Finding, Span


def place(item: Finding | Span) -> str:
    """Such as "amendment.pdf, § 4.2, page 3". Empty if nothing is known."""
    section = f"§ {item.section}" if item.section and item.section[0].isdigit() else item.section
    document = item.document if isinstance(item, Span) else None
    return ", ".join(filter(None, [document, section, f"page {item.page}" if item.page else None]))


def is_within(span: Span, finding: Finding) -> bool:
    if span.document or finding.start is None or finding.end is None:
        return False
    return finding.start <= span.start and span.end <= finding.end


def further(finding: Finding) -> list[Span]:
    """Its related passages, less those inside its own words."""
    return [span for span in finding.related if not is_within(span, finding)]


def deadlines(finding: Finding) -> list[Span]:
    """An obligation's later deadlines are related spans inside its own words."""
    if not finding.deadline:
        return []
    return [finding.deadline, *(span for span in finding.related if is_within(span, finding))]
