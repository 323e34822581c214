"""Whole commands, watched from outside the process, so that native libraries are seen too."""

import os
import subprocess
import sys

CONTRACT = """1. Services. Zanzibar Ltd shall promptly deliver the goods in reasonable condition.
2. Term. This Agreement lasts for one year, and either party may terminate it on notice.
3. Law. This Agreement is governed by the laws of Ohio.
"""
COMMANDS = """
import sys
from promptclf.cli import app

model = ["--model", sys.argv[1], *sys.argv[2:]]
for command in (
    ["review", "work/deal.txt", *model, "--top", "1", "-o", "work/reviews"],
    ["classify", "work/deal.txt", "--question", "Is it about law?", *model, "--no-calibrate", "-o", "work/out.xlsx"],
    ["index", "work/deal.txt", "--index", "work/index"],
    ["search", "delivery", "--index", "work/index"],
):
    assert not app(command, standalone_mode=False), command
"""


def test_once_the_models_are_fetched_nothing_connects_and_text_is_only_where_it_was_asked_for(
    program, small_gguf, tmp_path, home
):
    def run(name, before=(), options=()):
        (folder := tmp_path / name / "work").mkdir(parents=True)
        (folder / "deal.txt").write_text(CONTRACT)
        command = [*before, sys.executable, "-c", COMMANDS, small_gguf, *options]
        subprocess.run(command, cwd=folder.parent, env=os.environ | {"TMPDIR": str(folder.parent)}, check=True)

    def holders():
        files = (
            path for path in tmp_path.rglob("*") if path.is_file() and "work" not in path.parts[len(tmp_path.parts) :]
        )
        return [path for path in files if b"Zanzibar" in path.read_bytes()]

    run("fetching")
    assert holders() == [home / "answers.sqlite"]
    subprocess.run([sys.executable, "-m", "promptclf", "cache", "clear", "deal"], check=True)
    assert holders() == []

    trace = tmp_path / "trace"
    watched = [program("strace"), "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", trace]
    run("watched", watched, ["--no-store"])
    assert "exited with 0" in trace.read_text()
    assert [line for line in trace.read_text().splitlines() if "AF_INET" in line] == []
    assert holders() == []
