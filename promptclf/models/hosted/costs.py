"""Token counts before a request is sent, and what tokens cost."""

import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from promptclf.models.base import CHARACTERS_PER_TOKEN

if TYPE_CHECKING:
    from tiktoken import Encoding

DOWNLOAD_SECONDS = 10.0
_NEWEST_ENCODING = "o200k_base"  # stands in for a model that tiktoken does not know
_TOKENS_PER_MESSAGE = 4  # its role and delimiters
_TOKENS_BEFORE_REPLY = 3
_loading = threading.Lock()


@dataclass(frozen=True)
class Tokens:
    prompt: int
    output: int
    cache_read: int = 0
    """Counted in `prompt` too, as is `cache_write`."""
    cache_write: int = 0

    @classmethod
    def reported(cls, prompt: int | None, output: int | None, details: object) -> Tokens:
        """From a reply's usage, any part of which a server may leave out."""
        read, written = (getattr(details, name, None) or 0 for name in ("cached_tokens", "cache_write_tokens"))
        return cls(prompt or 0, output or 0, read, written)


def listed_price(tokens: Tokens, name: str, server: str) -> float | None:
    """From the list that ships with genai-prices, if it has the provider at this address and the model."""
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=tokens.prompt,
        output_tokens=tokens.output,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
    )
    try:
        return float(genai_prices.calc_price(usage, name, provider_api_url=server).total_price)
    except LookupError:
        return None
    except ValueError:  # more tokens cached than read
        whole = Tokens(tokens.prompt, tokens.output)
        return None if tokens == whole else listed_price(whole, name, server)


def count(text: str, encoding: Encoding | None) -> int:
    if encoding:
        with suppress(ValueError):  # its pattern gives up on very long runs of one character
            return len(encoding.encode(text, disallowed_special=()))
    return -(-len(text.encode(errors="replace")) // CHARACTERS_PER_TOKEN)  # in bytes, as other scripts take more


def count_prompt(body: dict[str, Any], encoding: Encoding | None) -> int:
    """The tokens that a server reads for a chat or decisions request: the messages, and the schema or question."""
    messages = body.get("messages") or body.get("input") or []
    total = sum(_TOKENS_PER_MESSAGE + count(message["content"], encoding) for message in messages)
    if form := body.get("response_format") or body.get("questions"):
        total += count(json.dumps(form, ensure_ascii=False, separators=(",", ":")), encoding)
    return total + _TOKENS_BEFORE_REPLY


def own_encoding_name(model: str) -> str | None:
    import tiktoken

    try:
        return tiktoken.encoding_name_for_model(model)
    except KeyError:
        return None


def encoding_for(model: str) -> Encoding | None:
    """None if tiktoken's vocabulary cannot be had in time."""
    if os.environ.get("PROMPTCLF_NO_TIKTOKEN"):
        return None
    with _loading:
        return _load(own_encoding_name(model) or _NEWEST_ENCODING)


@cache
def _load(name: str) -> Encoding | None:
    """tiktoken downloads with no time-out, so it does so in a thread that can be left behind."""
    import tiktoken

    loaded: list[Encoding] = []

    def download() -> None:
        with suppress(Exception):
            loaded.append(tiktoken.get_encoding(name))

    thread = threading.Thread(target=download, daemon=True)
    thread.start()
    thread.join(DOWNLOAD_SECONDS)
    return loaded[0] if loaded else None
