"""Prompts, which are Jinja files."""

from promptclf.prompting.templates import render

__all__ = ["render"]
