"""A model's files, in a folder or on the hub. Each is fetched when it is first needed, and code never is."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from promptclf.errors import ModelError
from promptclf.models.hub import hub_file, hub_listing

CONFIG, WEIGHTS, SHARD_INDEX = "config.json", "model.safetensors", "model.safetensors.index.json"
VOCABULARIES = ("tokenizer.json", "vocab.json", "vocab.txt", "tokenizer.model", "spiece.model", "spm.model")
TOKENISER_CONFIG = "tokenizer_config.json"
TOKENISER_FILES = (
    *VOCABULARIES,
    "merges.txt",
    "added_tokens.json",
    "special_tokens_map.json",
    "chat_template.jinja",
    "generation_config.json",
    TOKENISER_CONFIG,  # last, so that it marks a finished download
)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    """OWNER/REPO, or the folder's absolute path."""
    folder: Path
    version: str
    """The commit or, for a folder, a digest of its files' sizes and times."""
    on_hub: bool

    @classmethod
    def find(cls, name: str) -> Self:
        folder = Path(name).expanduser().resolve()
        if (folder / CONFIG).is_file():
            stats = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
            listing = json.dumps([(file, stat.st_size, stat.st_mtime_ns) for file, stat in stats])
            return cls(str(folder), folder, hashlib.sha256(listing.encode()).hexdigest()[:40], on_hub=False)._checked()
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
            raise ModelError(f"{name!r} is neither a hub name of the form OWNER/REPO nor a folder with a {CONFIG}.")
        folder = hub_file(name, CONFIG).parent
        return cls(name, folder, folder.name, on_hub=True)._checked()

    def fetch_tokeniser(self) -> None:
        if self.on_hub and not (self._has(TOKENISER_CONFIG) and self._has(*VOCABULARIES)):
            self._fetch(*TOKENISER_FILES)
        if not self._has(*VOCABULARIES):
            raise ModelError(f"{self.name} has no tokeniser files.")

    def fetch_weights(self) -> None:
        if self.on_hub and not self._has(WEIGHTS, SHARD_INDEX):
            self._fetch(WEIGHTS, SHARD_INDEX)
        if not self._has(WEIGHTS, SHARD_INDEX):
            raise ModelError(f"{self.name} has no {WEIGHTS}. Other formats can run code, so they are not loaded.")
        if self.on_hub and not self._has(WEIGHTS):
            for shard in sorted(set(json.loads((self.folder / SHARD_INDEX).read_bytes())["weight_map"].values())):
                hub_file(self.name, shard, self.version)

    def _checked(self) -> Self:
        try:
            json.loads((self.folder / CONFIG).read_bytes(), object_hook=self._refuse_code)
        except (ValueError, RecursionError) as error:
            raise ModelError(f"Cannot load {self.name}: its {CONFIG} is not valid JSON.") from error
        return self

    def _refuse_code(self, settings: dict[str, object]) -> dict[str, object]:
        """transformers fetches and runs a kernel that is named as OWNER/REPO, here or in a config that this names."""
        for key, value in settings.items():
            if key == "configuration_files" or ("implementation" in key and "/" in str(value)):
                raise ModelError(f"Cannot load {self.name}: its {key} may bring in code, which is never run.")
        return settings

    def _has(self, *alternatives: str) -> bool:
        return any((self.folder / file).is_file() for file in alternatives)

    def _fetch(self, *wanted: str) -> None:
        offered = hub_listing(self.name, self.version)
        for file in wanted:
            if file in offered:
                hub_file(self.name, file, self.version)
