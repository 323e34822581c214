import json
import re
import shutil
from pathlib import Path

import pytest

from promptclf import Review

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if code_in(page)], ids=lambda page: page.name)
def test_the_code_runs_on_the_small_model(page, small_gguf, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for code in code_in(page):
        exec(code.replace('"local"', repr(str(small_gguf))), {"__name__": "__main__"})


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_json_schema_is_current():
    published = json.loads((ROOT / "docs" / "review.schema.json").read_bytes())
    assert published == Review.model_json_schema(mode="serialization")
