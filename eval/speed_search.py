"""Times indexing against bare embedding and Chroma's stock embedder, and queries against the size of the corpus.

    python eval/speed_search.py [FOLDER]

It indexes FOLDER, or else some of CUAD's training contracts. Run it on a quiet machine.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from promptclf import Index, read_contract
from promptclf.documents.folders import find_documents
from promptclf.evaluation import load_collection, load_dataset
from promptclf.models.hub import hub_file
from promptclf.retrieval import Vectors, embedder, embedding
from promptclf.retrieval.passages import cut

CONTRACTS, STOCK_PASSAGES, SIZES = 15, 192, (40, 400)


class Projected:
    """Spares the scaling test ten minutes of embedding. A query is embedded for real, and then projected too.

    A text's vector is the sum of a random one for each of its words, so like texts lie together, as real ones do.
    """

    name = "projected"

    def __init__(self) -> None:
        self.table = np.random.default_rng(0).standard_normal((2**14, embedding.DIMENSIONS), np.float32)
        self.querying = False

    def embed(self, texts: Sequence[str]) -> Vectors:
        if self.querying:
            embedder().embed(texts)
        rows = ([zlib.crc32(word) % len(self.table) for word in set(text.lower().encode().split())] for text in texts)
        vectors = np.array([self.table[words].sum(axis=0) for words in rows])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def write(texts: Sequence[str], folder: Path) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return folder


def stock_embedder(folder: Path) -> Callable[[list[str]], object]:
    """Chroma's own class, on the hub's copy of the model that it would download."""
    from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2

    (folder / "onnx").mkdir(parents=True)
    names = ("onnx/model.onnx", "config.json", "special_tokens_map.json", "tokenizer_config.json", "tokenizer.json")
    for name in (*names, "vocab.txt"):
        shutil.copy(hub_file(embedding.REPO, name, embedding.REVISION), folder / "onnx" / Path(name).name)
    stock = ONNXMiniLM_L6_V2(["CPUExecutionProvider"])
    stock.DOWNLOAD_PATH = folder
    return stock


def indexing(files: Path, scratch: Path) -> None:
    texts = list(dict.fromkeys(p.words for path in find_documents([files]) for p in cut(read_contract(path))))
    Index(scratch / "warm").update(write(["It is warm."], scratch / "one"))  # no side is timed loading its libraries
    stock, sample = stock_embedder(scratch / "stock"), texts[:STOCK_PASSAGES]  # it pads every text to one length
    stock(sample[:2])
    bare = seconds(lambda: embedder().embed(texts))
    index = Index(scratch / "index")
    ours, again = seconds(lambda: index.update(files)), seconds(lambda: index.update(files))
    rate, stock_rate = len(texts) / ours, len(sample) / seconds(lambda: stock(sample))
    print(f"{len(texts):,} passages: indexing {ours:.1f} s, bare embedding {bare:.1f} s, ratio {ours / bare:.2f}")
    print(f"Passages a second: {rate:.0f}, Chroma's stock embedder {stock_rate:.0f}, ratio {rate / stock_rate:.2f}")
    print(f"Indexing again with no change: {again:.2f} s")


def scaling(contracts: Sequence[str], scratch: Path) -> None:
    short, long = (list(load_collection(name, "train").queries.values()) for name in ("acord", "aila_statutes"))
    model, indexes, passages = Projected(), [], []
    for size in SIZES:
        indexes.append(Index(scratch / f"index {size}", embedder=model))
        passages.append(indexes[-1].update(write(contracts[:size], scratch / str(size))).passages)
    model.querying = True
    print(f"Median milliseconds a query, among {passages[0]:,} and {passages[1]:,} passages")
    for kind, queries in (("a few words", short), ("a page of facts", long)):
        for ranking in ("fused", "lexical"):
            times = [[seconds(partial(i.search, query, ranking=ranking)) for i in indexes] for query in queries * 2]
            small, large = (1000 * statistics.median(column) for column in zip(*times, strict=True))
            print(f"  {ranking}, {kind}: {small:.1f} and {large:.1f}, ratio {large / small:.2f}")


if __name__ == "__main__":
    cuad = [row.fields[0] for row in load_dataset("cuad", level="contract").split("train")]
    print(f"{os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as name:
        given = Path(sys.argv[1]) if sys.argv[1:] else write(cuad[:CONTRACTS], Path(name, "contracts"))
        indexing(given, Path(name))
        scaling(cuad, Path(name))
