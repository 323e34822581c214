"""The replies that the attribute prompts ask for."""

from functools import cache
from typing import Annotated

from pydantic import BaseModel, Field, create_model

from promptclf.models import Quote

# One question, not a statement and not a list of them.
QuestionText = Annotated[str, Field(pattern=r'^[A-Z][^?"\\\n]{8,300}\?$')]


class Vague(BaseModel):
    vague: Quote
    question: QuestionText


class Missing(BaseModel):
    missing: str = Field(pattern=r'^[^?"\\\n]{3,160}$')
    question: QuestionText


class Reference(BaseModel):
    reference: Quote
    question: QuestionText


Point = Vague | Missing | Reference


class Attributes(BaseModel):
    points: list[Point]


@cache
def at_most(count: int) -> type[Attributes]:
    """A small model fills whatever room it has, with ever weaker points."""
    return create_model("Attributes", __base__=Attributes, points=(list[Point], Field(max_length=count)))
