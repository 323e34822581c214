"""Files from the Hugging Face hub. A file that is already on disk makes no connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError

from promptclf.errors import ModelError


def hub_file(repo: str, name: str, revision: str = "main") -> Path:
    with _explained(repo):
        cached = hub.try_to_load_from_cache(repo, name, revision=revision)
        return Path(cached if isinstance(cached, str) else hub.hf_hub_download(repo, name, revision=revision))


def hub_listing(repo: str, revision: str = "main") -> list[str]:
    with _explained(repo):
        return [file.rfilename for file in hub.model_info(repo, revision=revision).siblings or []]


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError as error:
        raise ModelError(f"{repo!r} is not a hub name of the form OWNER/REPO.") from error
    except Exception as error:  # the hub client lets its HTTP library's own errors through
        cause = error if isinstance(error, HfHubHTTPError) else error.__cause__ or error
        if isinstance(cause, HfHubHTTPError):
            reason = f"the hub answered HTTP {cause.response.status_code}. Check the name; a gated model needs HF_TOKEN"
        else:
            detail = str(cause).partition("\n")[0].rstrip(".") or type(cause).__name__
            reason = f"{detail}. Check the connection and the free disk space"
        raise ModelError(f"Cannot download {repo}: {reason}.") from error
