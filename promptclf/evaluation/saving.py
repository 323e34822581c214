"""Keeps each run in a file, so that the next call need not repeat it."""

import re
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from promptclf.evaluation.fingerprints import digest
from promptclf.files import write_private


def run_file(folder: Path | None, system: str, *variant: object) -> Path | None:
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", system)[:60]
    return folder / "runs" / f"{stem}-{digest([system, *variant])[:8]}.json" if folder else None


def save_run(path: Path | None, run: BaseModel) -> None:
    if path:
        write_private(path, run.model_dump_json(exclude_defaults=True).encode())


def restored[AnyRun: BaseModel](path: Path | None, run: AnyRun) -> AnyRun:
    """The saved run if it has this one's fingerprint, and otherwise this one."""
    if path and path.is_file():
        with suppress(ValidationError):  # a damaged run is made again
            saved = run.model_validate_json(path.read_bytes())
            if dict(saved)["fingerprint"] == dict(run)["fingerprint"]:
                return saved
    return run
