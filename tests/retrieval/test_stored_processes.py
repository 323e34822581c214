"""An index that is killed, shared by two runs, or kept on a server."""

import os
import platform
import shutil
import signal
import subprocess
import sys
import time
import urllib.request
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import chromadb
import pytest

from promptclf import Index
from promptclf.retrieval.stored import SearchError

QUERY = "animals on the premises"
# Imports once, and then for each line forks a run that is killed after that many commits and writes.
KILLER = """
import os, signal, sys
import bm25s, chromadb
from promptclf import Index, parse_contract
from promptclf.retrieval import embedder, lexicon, neighbours
from promptclf.retrieval.stored import catalogue

def fatal(function):
    def counted(*arguments):
        global left
        result, left = function(*arguments), left - 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
        return result
    return counted

for owner, name in [(catalogue.Catalogue, "change"), (lexicon.Lexicon, "save"), (neighbours.Neighbours, "add")]:
    setattr(owner, name, fatal(getattr(owner, name)))
embedder(), parse_contract("It is. So it is.")
for line in sys.stdin:
    left = int(line)
    if not os.fork():
        Index(sys.argv[1]).update(sys.argv[2])
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def found(index):
    return [(hit.path, hit.text, round(hit.score, 4)) for hit in index.search(QUERY, top=50)]


def test_a_run_that_is_killed_at_any_write_goes_on_to_the_same_index(index, contracts, tmp_path):
    (contracts / "lease.md").write_text("No dog may be kept in the flat.")
    (contracts / "supply" / "msa.txt").unlink()
    clean, killed = Index(tmp_path / "clean"), Index(tmp_path / "killed")
    clean.update(contracts)
    command, pipes = [sys.executable, "-c", KILLER, killed.folder, contracts], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipes, stdout=pipes, text=True) as killer:
        for writes in range(1, 30):
            shutil.rmtree(killed.folder, ignore_errors=True)
            shutil.copytree(index.folder, killed.folder)
            print(writes, file=killer.stdin, flush=True)
            if (status := int(killer.stdout.readline())) != -signal.SIGKILL:
                break
            with warnings.catch_warnings(action="ignore"):
                assert "Texas" in Index(killed.folder).search("Texas law")[0].text
            killed.update(contracts)
            assert found(killed) == found(clean)
            assert not [path for path in killed.folder.rglob("*") if path.is_file() and b"quokka" in path.read_bytes()]
    assert status == 0 and writes > 5


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc that marks unused memory")
def test_no_unused_memory_is_saved(contracts, tmp_path):
    command = [sys.executable, "-m", "promptclf", "index", contracts, "--index", tmp_path / "index"]
    subprocess.run(command, env=os.environ | {"MALLOC_PERTURB_": str(255 - ord("Z"))}, check=True)
    assert not [path for path in (tmp_path / "index").rglob("*") if path.is_file() and b"Z" * 16 in path.read_bytes()]


def test_an_unfinished_index_answers_the_same_and_says_so(index):
    before = found(index)
    (index.folder / "derived" / "generation").unlink()
    with pytest.warns(UserWarning, match="not finished"):
        assert found(index) == before


@pytest.mark.filterwarnings("ignore:The index")
def test_runs_and_searches_at_once_lose_nothing_and_double_nothing(index, contracts, tmp_path):
    shared = Index(tmp_path / "shared")
    shared.update(contracts / "sales")
    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(Index(shared.folder).update, contracts) for _ in range(2)]
        while not all(run.done() for run in runs):
            assert "Texas" in shared.search("Texas law")[0].text
    assert sorted(len(run.result().added) for run in runs) == [0, 2]
    assert found(shared) == found(index)


@pytest.fixture
def chroma_server(tmp_path, free_port):
    port = free_port()
    command = [Path(sys.executable).with_name("chroma"), "run", "--path", tmp_path / "server", "--host", "127.0.0.1"]
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(1200):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/api/v2/heartbeat"):
                    break
                time.sleep(0.1)
            yield port, process
        finally:
            process.kill()


def test_a_server_holds_vectors_and_no_text(chroma_server, index, contracts, tmp_path, server, monkeypatch):
    port, process = chroma_server
    client, served = chromadb.HttpClient("127.0.0.1", port), Index(tmp_path / "served")
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NO_PROXY", "")
    monkeypatch.setenv("CHROMA_SERVER_HTTP_PORT", str(server.server_port))
    passages = served.update(contracts, chroma=f"127.0.0.1:{port}").passages
    [collection] = client.list_collections()
    assert collection.count() == passages and not (served.folder / "derived" / "chroma").exists()
    assert found(Index(served.folder)) == found(index) and not server.requests
    assert not any(b"quokka" in path.read_bytes() for path in (tmp_path / "server").rglob("*") if path.is_file())

    client.delete_collection(collection.name)
    assert served.update(contracts).embedded == 0 and found(served) == found(index)
    passages = served.remove(contracts / "sales").passages
    assert client.get_collection(collection.name).count() == passages

    process.kill()
    process.wait()
    for use in (lambda: served.search(QUERY), lambda: served.update(contracts)):
        with pytest.raises(SearchError, match=f"server at http://127.0.0.1:{port}"):
            use()
    served.update(contracts, chroma="")
    assert found(served) == found(index)
