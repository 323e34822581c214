"""Turn a user's text file into text."""

import math

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference


def encoding_of(data: bytes) -> str | None:
    """The codec that reads these bytes and drops a byte order mark, or None if there is none."""
    from charset_normalizer import from_bytes

    # The library's own ranking and threshold take "Pay £50." in UTF-8 for Windows-1252, or for no text at all.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)
    return "utf_8_sig" if encoding == "utf_8" else encoding


def text_of(data: bytes) -> str | None:
    """None for binary data, and for an encoding that is not read."""
    encoding = encoding_of(data)
    return text if encoding and "\0" not in (text := data.decode(encoding)) else None
