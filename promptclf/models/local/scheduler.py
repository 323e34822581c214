"""Runs many token sequences at a time, decoding each shared prefix once."""

from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from promptclf.models.local.llama import BATCH_TOKENS, Cell, Context, Logits

SPARE_SEQUENCES = 16  # hold finished sequences that later ones may branch from
REMEMBERED = 12  # of those, the last conversations, which the next run may continue
ENDING = 12  # tokens: sequences that part ways no earlier are one conversation


class Job:
    """Tokens to decode, and the positions after which logits are read."""

    def __init__(self, tokens: list[int], reads: set[int], limit: int = 0) -> None:
        self.tokens, self.reads = tokens, reads
        self.limit = max(limit, len(tokens))  # the length that `tokens` may grow to

    def read(self, position: int, logits: Logits) -> None:
        """Use the logits. A job that goes on appends to `tokens` and `reads`."""

    @property
    def shareable(self) -> list[int]:
        """The tokens that need not be decoded for this job in particular."""
        return self.tokens[: min(self.reads, default=len(self.tokens))]


@dataclass(eq=False)
class _Sequence:
    id: int
    job: Job
    cells: list[Cell] = field(default_factory=list)

    @property
    def tokens(self) -> list[int]:
        return self.job.tokens[: len(self.cells)]


class Scheduler:
    """Starts jobs in sorted order, so that each branches from the sequence that shares most with it."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._can_rewind = context.weights.can_rewind
        self._free_ids = list(range(context.sequences))
        self._active: list[_Sequence] = []
        self._idle: list[_Sequence] = []
        self._remembered: list[_Sequence] = []
        self._latest: _Sequence | None = None
        self._earlier: _Sequence | None = None  # the previous run's last, kept for callers that alternate prompts

    def run(self, jobs: Sequence[Job]) -> Generator[Job]:
        """Yield each job as it finishes. Every job's `limit` must fit the context."""
        stops = [] if self._can_rewind else _branch_points(jobs)
        queue = deque(sorted([*stops, *jobs], key=lambda job: job.tokens))
        self._earlier = self._latest
        try:
            while queue or self._active:
                batch: list[tuple[Cell, Job]] = []
                for sequence in self._active:
                    _feed(sequence, batch)
                while queue and len(batch) < BATCH_TOKENS and (started := self._start(queue[0])):
                    queue.popleft()
                    _feed(started, batch)
                self._decode(batch)
                for sequence in [s for s in self._active if len(s.cells) == len(s.job.tokens)]:
                    self._active.remove(sequence)
                    self._idle.append(sequence)
                    if self._can_rewind:
                        others = [s for s in self._remembered if not _continues(sequence, s)]
                        self._remembered = [*others, sequence][-REMEMBERED:]
                    if sequence.job.reads:
                        yield sequence.job
        except BaseException:
            self._idle, self._active = self._idle + self._active, []
            self._release(self._idle)
            raise

    def _decode(self, batch: list[tuple[Cell, Job]]) -> None:
        if batch:
            self.context.decode([cell for cell, _ in batch])
        for row, (cell, job) in enumerate(batch):
            if cell.wants_logits:
                job.read(cell.position, self.context.logits(row))

    def _start(self, job: Job) -> _Sequence | None:
        """Give `job` a sequence, unless it must wait for room or for its prefix."""
        if len(self._active) >= self.context.sequences - SPARE_SEQUENCES:
            return None
        source, shared = self._longest_prefix(job.shareable)
        if not self._can_rewind and any(not s.job.reads and _begins(job, s.job.tokens) for s in self._active):
            return None
        sequence = _Sequence(-1, job, list(shared))
        if not self._fits([*self._active, sequence]):
            return None

        if not self._free_ids:
            self._release([min((s for s in self._idle if s is not source), key=self._remembered.__contains__)])
        sequence.id = self._free_ids.pop()
        if source and (decoded := sum(cell.decoded for cell in shared)):
            self.context.share(source.id, sequence.id, decoded)
        for cell in shared:
            if not cell.decoded:
                cell.sequences.append(sequence.id)
        self._active.append(sequence)
        self._latest = sequence

        # In sorted order, no later job shares more with a finished sequence than with this one.
        kept = [self._earlier, *self._remembered]
        self._release([s for s in self._idle if s not in kept and not _begins(job, s.tokens)])
        while not self._fits(self._active, self._idle):
            self._release(self._idle[:1])
        return sequence

    def _longest_prefix(self, tokens: list[int]) -> tuple[_Sequence | None, list[Cell]]:
        best, longest = None, 0
        for sequence in self._idle + (self._active if self._can_rewind else []):
            length = _common_length(tokens, sequence.tokens)
            if length > longest and (self._can_rewind or length == len(sequence.cells)):
                best, longest = sequence, length
        return best, best.cells[:longest] if best else []

    def _fits(self, growing: Sequence[_Sequence], idle: Sequence[_Sequence] = ()) -> bool:
        held = set().union(*(sequence.cells for sequence in [*growing, *idle]))
        promised = sum(sequence.job.limit - len(sequence.cells) for sequence in growing)
        return len(held) + promised <= self.context.capacity

    def _release(self, sequences: Sequence[_Sequence]) -> None:
        for sequence in list(sequences):
            self._idle.remove(sequence)
            if sequence in self._remembered:
                self._remembered.remove(sequence)
            self.context.forget(sequence.id)
            self._free_ids.append(sequence.id)


def _feed(sequence: _Sequence, batch: list[tuple[Cell, Job]]) -> None:
    job, start = sequence.job, len(sequence.cells)
    for position in range(start, min(len(job.tokens), start + BATCH_TOKENS - len(batch))):
        cell = Cell(job.tokens[position], position, [sequence.id], position in job.reads)
        sequence.cells.append(cell)
        batch.append((cell, job))


def _continues(sequence: _Sequence, other: _Sequence) -> bool:
    """Whether it holds all of the other but its ending."""
    last = max(len(other.cells) - ENDING, 0)
    return sequence.cells[last : last + 1] == other.cells[last : last + 1]


def _branch_points(jobs: Sequence[Job]) -> list[Job]:
    """Jobs that stop where others part ways, for models whose state cannot be rewound."""
    prompts = sorted(job.shareable for job in jobs)
    prefixes = {tuple(a[: _common_length(a, b)]) for a, b in pairwise(prompts)}
    return [Job(list(prefix), set()) for prefix in prefixes if prefix]


def _common_length(a: list[int], b: list[int]) -> int:
    return next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _begins(job: Job, tokens: list[int]) -> bool:
    return job.tokens[: len(tokens)] == tokens
