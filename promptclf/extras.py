"""Says how to install an extra."""

import os
import shlex
import subprocess
import sys
from importlib.metadata import distribution


def how_to_install(extra: str) -> str:
    """A sentence that ends in a command for this very environment.

    It names the extra's own packages: asked for promptclf, an installer might take a stranger's from the index.
    """
    own = distribution("promptclf")
    requirements = (requirement.partition(";") for requirement in own.requires or ())
    packages = [f'"{package.strip()}"' for package, _, marker in requirements if f'extra == "{extra}"' in marker]
    python = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([sys.executable])
    from_uv = (own.read_text("INSTALLER") or "").strip() == "uv"  # its environments have no pip
    installer = f"uv pip install --python {python}" if from_uv else f"{python} -m pip install"
    return f"To add promptclf[{extra}], run: {installer} {' '.join(packages)}"
