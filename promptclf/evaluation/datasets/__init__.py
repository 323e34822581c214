"""Public data sets and a user's own tables, in one form. See docs/datasets.md."""

import inspect
import os
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError, validate_call

from promptclf.documents.tables import is_table
from promptclf.errors import SettingError
from promptclf.evaluation.datasets.base import Dataset, Row
from promptclf.evaluation.datasets.catalogue import declared
from promptclf.evaluation.datasets.reading import damage_named
from promptclf.evaluation.datasets.search import COLLECTIONS, Collection, load_collection
from promptclf.evaluation.datasets.sources import DataError, data_file
from promptclf.evaluation.datasets.table import user_table

__all__ = [
    "COLLECTIONS",
    "DATASETS",
    "Collection",
    "DataError",
    "Dataset",
    "Row",
    "data_file",
    "load_collection",
    "load_dataset",
]

DATASETS: dict[str, Callable[..., Dataset]] = declared("DATASETS")


def load_dataset(name: str | os.PathLike[str], /, **options: Any) -> Dataset:
    """A public data set by its name, or a labelled table by its path."""
    name = os.fspath(name)
    if name in COLLECTIONS:
        raise SettingError(f"{name} is a collection to search: give each system `search`, or use load_collection.")
    if name not in DATASETS and not is_table(name):
        raise SettingError(f"There is no data set {name!r}. Name a table's file, or {', '.join(DATASETS)}.")
    loader: Callable[..., Dataset] = DATASETS.get(name, user_table)
    table = [] if name in DATASETS else [name]
    with damage_named(name):
        try:
            return validate_call(loader)(*table, **options)
        except ValidationError as error:
            first, known = error.errors()[0], list(inspect.signature(loader).parameters)[len(table) :]
            problem = f"{first['loc'][0]}: {first['msg']}. Its options are: {', '.join(known) or 'none'}"
            raise SettingError(f"The data set {name}: {problem}.") from None
