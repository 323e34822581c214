"""Spell a value for a format that lacks its type."""

import base64
import json
import math
from collections.abc import Mapping
from datetime import date, time
from numbers import Integral, Real


def as_json(value: object) -> object:
    """The value in JSON's types. What JSON lacks becomes a string."""
    match value:
        case None | str() | bool():
            return value
        case float() if math.isfinite(value):  # the abstract types are slow to test
            return float(value)
        case list() | tuple():
            return [as_json(item) for item in value]
        case dict() | Mapping():
            return {as_text(key): as_json(item) for key, item in value.items()}
        case int() | Integral():
            return int(value)
        case Real():
            return float(value) if math.isfinite(value) else json.dumps(float(value))
        case date() | time():
            return value.isoformat()
        case bytes():
            return base64.b64encode(value).decode()
    return str(value)


def as_text(value: object) -> str:
    """The value as one cell's text. Raises ValueError for text that is not valid Unicode."""
    if type(value) is str and value.isascii():
        return value
    value = as_json(value)
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) and item and ";" not in item for item in value):
        value = "; ".join(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"it has half of a Unicode character ({text[error.start]!a})") from None
    return text
