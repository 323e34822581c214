"""Gathers what the modules beside it declare, so that a new data set is one new file with any of these mappings.

- `DATASETS`: a name, and the function that loads it. Its parameters are the set's options.
- `ADDRESSES`: a pattern for FOLDER/FILE, and where that is downloaded from. `{file}` stands for FILE.
- `BY_HAND`: a FOLDER/FILE that has no download, and what it is.
"""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, Literal


def declared(mapping: Literal["DATASETS", "ADDRESSES", "BY_HAND"]) -> dict[str, Any]:
    modules = (import_module(f".{found.name}", __package__) for found in iter_modules([str(Path(__file__).parent)]))
    return dict(sorted(item for module in modules for item in getattr(module, mapping, {}).items()))
