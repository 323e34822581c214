"""What the checks of one review share: the contract as it was read, its embeddings and the language model."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from promptclf.documents import Clause, Contract
from promptclf.errors import SettingError
from promptclf.models import AnswerStore, Model, StoredModel, load_model
from promptclf.models.specs import is_hosted
from promptclf.models.store import Source
from promptclf.progress import Progress, no_progress
from promptclf.retrieval import PassageIndex
from promptclf.review.attachments import all_documents, name_attachments
from promptclf.review.passages import Passage, short_passages


class ReviewContext:
    """Each part is made when a check first needs it. With `model=None`, the checks do without a language model."""

    def __init__(
        self,
        contract: Contract,
        attachments: Iterable[Contract] = (),
        *,
        model: str | os.PathLike[str] | Model | None = None,
        base_url: str | None = None,
        store: bool | str | os.PathLike[str] = True,
        party: str | None = None,
        top: int | Literal["all"] = "all",
        progress: Progress = no_progress,
    ) -> None:
        if not isinstance(contract, Contract):
            raise SettingError(
                f"Give a contract from read_contract or parse_contract, not a {type(contract).__name__}."
            )
        self.contract, self.attachments = contract, name_attachments(contract, attachments)
        self.documents = all_documents(contract, self.attachments)
        self.party, self.progress = party, progress
        self.top, self.has_model, self.model_is_hosted = top, model is not None, is_hosted(model)
        self.model_used: str | None = None
        self._spec, self._base_url, self._store = model, base_url, store

    @cached_property
    def sentences(self) -> list[Clause]:
        """Not titles, contents, signature blocks or page furniture."""
        return [clause for clause in self.contract.clauses if clause.kind == "sentence" and clause.plain]

    @cached_property
    def passages(self) -> list[Passage]:
        """The contract's in order, and then each attachment's."""
        return [passage for name, document in self.documents.items() for passage in short_passages(document, name)]

    @cached_property
    def index(self) -> PassageIndex:
        """Of `passages`, each with its heading and lead-in."""
        return PassageIndex([passage.in_context for passage in self.passages])

    @cached_property
    def model(self) -> Model | None:
        """Its answers are stored under the contract's name, so that a purge finds them."""
        if (model := self._spec) is None:
            return None
        if not isinstance(model, Model):
            model = load_model(model, base_url=self._base_url, progress=self.progress)
        self.model_used = model.identity
        if self._store is False:
            return model
        return StoredModel(model, AnswerStore(None if self._store is True else self._store), _source(self.contract))

    @property
    def model_for_attachments(self) -> Model | None:
        """The same model, for requests that may hold an attachment's text."""
        if isinstance(self.model, StoredModel):
            return self.model.also_from([_source(document) for document in self.attachments.values()])
        return self.model


def _source(contract: Contract) -> Source:
    return Source.of(contract.text, contract.name, contract.path)
