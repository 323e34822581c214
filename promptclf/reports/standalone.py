"""What makes a page safe to open and to send on: everything is escaped, and nothing is loaded."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def environment(folder: Path) -> Environment:
    loader = FileSystemLoader(folder)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def inlined(folder: Path, styles: Sequence[str], scripts: Sequence[str]) -> dict[str, str]:
    """A page's one `style` and one `script`, and the `policy` that allows nothing else."""
    style, script = ("\n".join((folder / name).read_text("utf-8") for name in names) for names in (styles, scripts))
    allowed = f"style-src {hash_source(style)}; script-src {hash_source(script)}"
    policy = f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'"
    return {"style": style, "script": script, "policy": policy}


def hash_source(code: str) -> str:
    """How a page's policy names a script or a style that it allows."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
