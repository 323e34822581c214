"""promptclf index, search and train-reranker"""

import json
import textwrap
import time
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from promptclf.cli import asking
from promptclf.cli.terminal import complain, count, duration, one_line, running, say, warn
from promptclf.errors import SettingError

if TYPE_CHECKING:
    from promptclf.retrieval.ranking import Hit

Folder = Annotated[Path, Option("--index", metavar="DIR", help="The index's folder.")]
Sheet = Annotated[str | None, Option(help="The sheet, in a workbook with several.")]


def index(
    paths: Annotated[list[Path], Argument(help="Folders, documents, or tables of clauses.", metavar="PATH...")],
    folder: Folder,
    embed: Annotated[
        bool | None, Option("--embed/--no-embed", help="Without embeddings it is quick, and finds only words.")
    ] = None,
    chroma: Annotated[str | None, Option(metavar="URL", help="Keep the vectors on this Chroma server.")] = None,
    remove: Annotated[bool, Option("--remove", help="Take the paths out of the index.")] = False,
    column: Annotated[str | None, Option(help="The text's column, in a table.")] = None,
    name_column: Annotated[str | None, Option(help="The column that names each row.")] = None,
    sheet: Sheet = None,
) -> None:
    """Build a search index, or bring it up to date.

    Only new and changed files are read. If it is stopped, run it again to go on.
    """
    from promptclf.retrieval.stored import Index

    started, stored = time.perf_counter(), Index(folder)
    with running("What is indexed so far is saved") as progress:
        if remove:
            done = stored.remove(*paths, progress=progress)
        else:
            table = {"column": column, "name_column": name_column, "sheet": sheet}
            done = stored.update(*paths, embed=embed, chroma=chroma, progress=progress, **table)
    for error in done.errors:
        complain(error)
    files = {"new": done.added, "changed": done.changed, "unchanged": done.unchanged, "removed": done.removed}
    tally = ", ".join(f"{len(some)} {state}" for state, some in (files | {"failed": done.errors}).items())
    say(f"Files: {tally}. Embedded {count(done.embedded, 'passage')} in {duration(time.perf_counter() - started)}")
    say(one_line(f"Index: {folder}, with {count(done.passages, 'passage')}"))
    raise typer.Exit(int(bool(done.errors)))


def search(
    folder: Folder,
    query: Annotated[str | None, Argument(help="A few words, or pages of facts.")] = None,
    query_file: Annotated[Path | None, Option(help="A document whose text is the query.")] = None,
    top: Annotated[int, Option(help="How many results.")] = 10,
    documents: Annotated[bool, Option("--documents", help="Rank whole documents, not passages.")] = False,
    ranking: Annotated[str, Option(help="auto, bm25, lexical, dense or fused.")] = "auto",
    reranker: Annotated[str | None, Option(help="cross_encoder, prompt, or a trained reranker's folder.")] = None,
    depth: Annotated[int | None, Option(help="How many results the reranker reads.")] = None,
    model: Annotated[str | None, Option(help="The language model for --reranker prompt.")] = None,
    base_url: asking.BaseUrl = None,
    as_json: Annotated[bool, Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """Find passages or documents in an index."""
    from promptclf.documents import read_contract
    from promptclf.retrieval.ranking import DEPTH
    from promptclf.retrieval.stored import Index

    if (query is None) == (query_file is None):
        raise SettingError("Give either a query or --query-file.")
    if ((model or base_url) and reranker != "prompt") or (depth is not None and not reranker):
        raise SettingError("--model and --base-url are for --reranker prompt, and --depth is for any reranker.")
    text, chosen = read_contract(query_file).text if query_file else query or "", None
    with running() as progress, warnings.catch_warnings(record=True) as cautions:
        if reranker:
            from promptclf.classifiers.rerankers import load_reranker
            from promptclf.models import load_model

            asked = load_model(model or "local", base_url=base_url, progress=progress) if reranker == "prompt" else None
            chosen = load_reranker(reranker, asked)
            progress("Reranking", 0, 1)
        reads = DEPTH if depth is None else depth
        hits = Index(folder).search(text, top, documents=documents, ranking=ranking, reranker=chosen, depth=reads)
    for caution in cautions:
        warn(caution.message)
    if as_json:
        print(json.dumps([vars(hit) | {"path": str(hit.path)} for hit in hits], indent=1))
    else:
        say("\n\n".join(_shown(rank, hit, documents) for rank, hit in enumerate(hits, 1)) or "Nothing was found.")


def train_reranker(
    file: Annotated[Path, Argument(help="A table with the columns query, text and grade.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the reranker.")],
    sheet: Sheet = None,
    seed: Annotated[int, Option(help="For the held-out queries, and for training.")] = 0,
) -> None:
    """Fit a CNN-BiLSTM on judged passages, which `search --reranker DIR` runs."""
    from promptclf.classifiers.rerankers import TrainedReranker
    from promptclf.classifiers.rerankers.judgements import read_judgements
    from promptclf.classifiers.supervised.archive import check_destination

    check_destination(output)  # fail now, not after the training
    judgements, started = read_judgements(file, sheet), time.perf_counter()
    with running() as progress:
        TrainedReranker.train(judgements, seed=seed, progress=progress).save(output)
    say(f"Trained on {count(len(judgements), 'judgement')} in {duration(time.perf_counter() - started)}")
    say(f"Reranker: {output}")


def _shown(rank: int, hit: Hit, whole: bool) -> str:
    from promptclf.files import printable

    path = hit.path.relative_to(Path.cwd()) if hit.path.is_relative_to(Path.cwd()) else hit.path
    named = hit.document != printable(path.stem) and hit.document
    places = {"": named, "row ": hit.row, "section ": hit.section, "page ": hit.page}
    place = ", ".join([printable(path), *(f"{word}{value}" for word, value in places.items() if value)])
    body = textwrap.fill(
        one_line(hit.passage if whole else hit.text), 100, initial_indent="   ", subsequent_indent="   "
    )
    return f"{rank}. {one_line(place)}  ({hit.score:.2f})\n{body}"
