"""Merges questions that ask the same thing."""

import re
from collections.abc import Sequence

import numpy as np

from promptclf.retrieval import embedder
from promptclf.review.results import Finding, Question, Span

SAME_IN_SENTENCE = 0.88  # cosine similarity
SAME_IN_CONTRACT = 0.94  # stricter: like words about another sentence often ask about another thing


def distinct(questions: Sequence[Question]) -> list[Question]:
    """One sentence's questions, less those that repeat an earlier one."""
    firsts = _firsts(questions, SAME_IN_SENTENCE)
    return [question for position, question in enumerate(questions) if firsts[position] == position]


def merge_across(findings: Sequence[Finding]) -> None:
    """Leave each open question with the first finding that raises it, and link the others to that one."""
    asked = [(finding, question) for finding in findings if finding.ambiguous for question in finding.open_questions]
    for (finding, question), first in zip(asked, _firsts([q for _, q in asked], SAME_IN_CONTRACT), strict=True):
        holder, kept = asked[first]
        if holder is finding or holder.start is None or finding.start is None or finding.end is None:
            continue
        kept.also_raised_by.append(
            Span(start=finding.start, end=finding.end, text=finding.text, section=finding.section, page=finding.page)
        )
        finding.questions.remove(question)
        if holder.start not in finding.merged_into:
            finding.merged_into.append(holder.start)


def _firsts(questions: Sequence[Question], threshold: float) -> list[int]:
    """For each question, the position of the first that asks the same. Names, figures and quotes must agree."""
    if len(questions) < 2:
        return list(range(len(questions)))
    vectors = embedder().embed([question.text for question in questions])
    names = [re.findall(r"“.*?”|(?<!^)\b[A-Z\d]\w*", question.text) for question in questions]
    firsts: list[int] = []
    for position, vector in enumerate(vectors):
        alike = map(int, np.flatnonzero(vectors[:position] @ vector >= threshold))
        firsts.append(next((i for i in alike if firsts[i] == i and names[i] == names[position]), position))
    return firsts
