"""Finds the GGUF file for a hub model: downloaded as it is, or converted once from safetensors."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from promptclf.errors import ModelError
from promptclf.files import home, write_private
from promptclf.models.damage import seal
from promptclf.models.hub import hub_file, hub_listing
from promptclf.progress import Progress

_PART = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")


def hub_gguf(name: str, progress: Progress) -> Path:
    """The file for OWNER/REPO or OWNER/REPO/FILE.gguf."""
    parts = name.split("/", 2)
    if len(parts) < 2 or not all(re.fullmatch(r"\w[\w.-]*", part) for part in parts[:2]):
        raise ModelError(f"Unknown model 'hf:{name}'. Use hf:OWNER/REPO or hf:OWNER/REPO/FILE.gguf.")
    repo = "/".join(parts[:2])
    if len(parts) == 3:
        return _download(repo, parts[2])
    if (converted := _converted_path(repo, "main")).exists():
        return converted
    # Which file was chosen is noted, so that later runs need no connection.
    note = converted.with_name("chosen.txt")
    if not note.exists():
        files = [file for file in hub_listing(repo) if file.endswith(".gguf") and "mmproj" not in file]
        if not files:
            return converted_gguf(repo, "main", progress)
        write_private(note, _choose(repo, files).encode())
    return _download(repo, note.read_text(encoding="utf-8"))


def converted_gguf(repo: str, revision: str, progress: Progress) -> Path:
    """The file appears only when it is whole. A second run waits for the first, and then uses its file."""
    target = _converted_path(repo, revision)
    if target.exists():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                _convert(repo, revision, target, progress)
    except OSError as error:
        raise ModelError(f"Cannot convert {repo} in {target.parent}: {error}") from error
    return target


def _converted_path(repo: str, revision: str) -> Path:
    owner, name = repo.split("/")
    return home() / "models" / owner / name / revision / f"{name}-Q4_K_M.gguf"


def _choose(repo: str, files: list[str]) -> str:
    models = sorted({_PART.sub(r"-00001-of-\1.gguf", file) for file in files})
    preferred = [file for file in models if "q4_k_m" in file.lower()] or models
    if len(preferred) > 1:
        raise ModelError(f"{repo} holds several GGUF files: name one, such as hf:{repo}/{preferred[0]}")
    return preferred[0]


def _download(repo: str, file: str) -> Path:
    """The file, or the first part of a split model with the others beside it."""
    if not (split := _PART.search(file)):
        return hub_file(repo, file)
    names = [_PART.sub(rf"-{part:05}-of-\1.gguf", file) for part in range(1, int(split[1]) + 1)]
    paths = [hub_file(repo, name) for name in names]
    return paths[0]


def _convert(repo: str, revision: str, target: Path, progress: Progress) -> None:
    from promptclf.models.local import convert, llama

    files = hub_listing(repo, revision)
    shards = [file for file in files if re.fullmatch(r"model(-\d+-of-\d+)?\.safetensors", file)]
    metadata = [hub_file(repo, name, revision) for name in convert.METADATA_FILES if name in files]
    if not shards or len(metadata) < len(convert.METADATA_FILES) or not convert.is_convertible(metadata[0].parent):
        raise ModelError(f"{repo} has no GGUF file, and only SmolLM2 models are converted: name a GGUF build of it.")
    weights = [hub_file(repo, shard, revision) for shard in shards]

    drafts = target.with_name("drafts")  # a fixed name, so what a killed run left is replaced
    drafts.mkdir(exist_ok=True)
    try:
        full, quantised = drafts / "f16.gguf", drafts / "quantised.gguf"
        count = convert.write_gguf(
            metadata[0].parent, weights, full, lambda done, total: progress("Converting the model", done, total)
        )

        def on_line(line: str) -> None:
            if step := re.match(r"\[ *(\d+)/ *\d+\]", line):
                progress("Quantising the model", int(step[1]), count)

        # In a thread, because Ctrl-C would be swallowed inside llama.cpp's log callback.
        pool = ThreadPoolExecutor(1)
        quantising = pool.submit(llama.quantise, full, quantised, on_line)
        pool.shutdown(wait=False)
        quantising.result()
        seal(quantised, target)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
