"""The one training loop, on transformers' Trainer. It writes no file, prints nothing and reports to no service."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import torch
import transformers
from sklearn.metrics import average_precision_score
from torch import Tensor, nn

from promptclf.classifiers.supervised.calibration import log_loss, macro_f1
from promptclf.classifiers.supervised.data import Floats, Truth, class_weights
from promptclf.classifiers.supervised.networks import Network
from promptclf.classifiers.supervised.tokens import Windows
from promptclf.errors import ModelError
from promptclf.models.transformer.device import Device
from promptclf.models.transformer.pretrained import quiet
from promptclf.progress import Progress
from promptclf.prompting.thresholds import highest

MIN_STEPS = 20  # in an epoch: a smaller training set is repeated
UNLABELLED = 2  # rows with no label for each that has one, in an epoch of tuning an encoder
NEW_WEIGHTS_RATE = 1e-3  # for a head on a pretrained encoder

Examples = tuple[list[Windows], Truth]
History = list[dict[str, float]]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int
    progress: Progress
    pretrained: nn.Module | None = None
    """The encoder being tuned, if there is one. It takes `learning_rate`, and the layers on it a higher rate."""


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seeds the global generators, which torch's layers and Trainer draw on, and then gives the caller's back."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
            transformers.set_seed(seed)
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def train_classifier(
    network: Network,
    training: Examples,
    validation: Examples,
    schedule: Schedule,
    *,
    multi_label: bool,
    balance: float,
    patience: int,
) -> tuple[History, Floats]:
    """Leaves the network at its best epoch. Returns each epoch's figures, and that epoch's validation scores."""
    rows, truth = training
    stopper = _Stopper(network, validation, multi_label, patience)
    lengths = [sum(map(len, row)) for row in rows]
    turns = take_turns(lengths, truth, schedule.epochs if schedule.pretrained else 1)
    # Trainer groups examples by the length of their input_ids.
    examples = [{"input_ids": range(lengths[group[-1]]), "rows": cycle(group)} for group in turns]
    examples *= math.ceil(MIN_STEPS * schedule.batch_size / len(examples))

    def collate(batch: list[dict[str, Any]]) -> dict[str, Any]:
        chosen = [next(example["rows"]) for example in batch]
        return {"rows": [rows[i] for i in chosen], "truth": torch.from_numpy(truth[chosen]).float()}

    objective = _Objective(network, truth[[group[0] for group in turns]], multi_label, balance)
    train(objective, examples, collate, schedule, "Training", stopper.should_stop)
    network.load_state_dict(stopper.weights)
    return stopper.history, stopper.scores


def take_turns(lengths: Sequence[int], truth: Truth, epochs: int) -> list[list[int]]:
    """Groups of rows, of which an epoch reads one each. Plentiful rows with no label share a place, by length."""
    labelled = truth.any(axis=1)
    size = min(math.ceil((~labelled).sum() / (UNLABELLED * max(int(labelled.sum()), 1))), epochs)
    if size < 2:
        return [[row] for row in range(len(truth))]
    plain = sorted(np.flatnonzero(~labelled).tolist(), key=lengths.__getitem__)
    shared = [plain[first : first + size] for first in range(0, len(plain), size)]
    return [[row] for row in np.flatnonzero(labelled).tolist()] + shared


def train(
    model: nn.Module,
    examples: Sequence[dict[str, Any]],
    collate: Callable[[list[Any]], dict[str, Any]],
    schedule: Schedule,
    step: str,
    after_epoch: Callable[[float], bool | None],
) -> None:
    """`after_epoch` is given the mean loss, and may return True to stop."""
    arguments = _Arguments(
        output_dir=".",  # Trainer wants a folder to exist, and puts nothing in it
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        logging_strategy="epoch",
        logging_nan_inf_filter=False,
        num_train_epochs=schedule.epochs,
        per_device_train_batch_size=schedule.batch_size,
        train_sampling_strategy="group_by_length",
        warmup_steps=0.06,
        seed=schedule.seed,
        bf16=schedule.pretrained is not None and has_bf16(),
        use_cpu=Device.best().name == "cpu",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )
    optimiser = _optimiser(model.to(Device.best().name), schedule)
    try:
        with quiet():
            trainer = transformers.Trainer(model, arguments, collate, examples, optimizers=(optimiser, None))
            trainer.remove_callback(transformers.PrinterCallback)
            trainer.add_callback(_Watcher(step, schedule.progress, after_epoch))
            trainer.train()
    except torch.OutOfMemoryError as error:
        raise ModelError("Training ran out of GPU memory: lower batch_size or window.") from error


def has_bf16() -> bool:
    """Whether the hardware itself computes in bfloat16. Emulating it is slower than float32."""
    device = Device.best()
    if device.name == "cpu":
        return hasattr(torch.cpu, "get_capabilities") and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device.dtype == torch.bfloat16


def _optimiser(model: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    old = set(schedule.pretrained.parameters()) if schedule.pretrained else set()
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for weights in model.parameters():
        rate = NEW_WEIGHTS_RATE if old and weights not in old else schedule.learning_rate
        groups.setdefault((rate, 0.01 if weights.ndim > 1 else 0.0), []).append(weights)
    settings = [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]
    return torch.optim.AdamW(settings, fused=True)


class _Arguments(transformers.TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """Trainer would scatter a batch's tensors over several cards, apart from their rows."""
        return min(int(super().n_gpu), 1)


class _Watcher(transformers.TrainerCallback):
    def __init__(self, step: str, progress: Progress, after_epoch: Callable[[float], bool | None]) -> None:
        self.step, self.progress, self.after_epoch = step, progress, after_epoch

    def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        self.progress(self.step, state.global_step, state.max_steps)

    def on_log(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        if (loss := others["logs"].get("loss")) is None:  # the summary at the end
            return
        if not math.isfinite(loss):
            raise ModelError("Training diverged: lower learning_rate.")
        if self.after_epoch(loss):
            control.should_training_stop = True
            self.progress(self.step, state.max_steps, state.max_steps)


class _Objective(nn.Module):
    """The class-weighted loss."""

    def __init__(self, network: Network, truth: Truth, multi_label: bool, balance: float) -> None:
        super().__init__()
        self.network, counts = network, truth.sum(axis=0)
        weights = class_weights(counts, len(truth) - counts if multi_label else len(truth), balance)
        # Starting at the labels' weighted odds saves the first epochs from learning only how rare each is.
        odds = weights * (counts + 0.5) / (len(truth) - counts + 0.5 if multi_label else len(truth))
        network.start_at(np.log(odds))
        self.loss: nn.Module
        if multi_label:
            self.loss = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(weights).float())
        else:
            self.loss = nn.CrossEntropyLoss(torch.tensor(weights * len(truth) / (weights @ counts)).float())

    def forward(self, rows: Sequence[Windows], truth: Tensor) -> dict[str, Tensor]:
        return {"loss": self.loss(self.network(rows).float(), truth)}


class _Stopper:
    """Keeps the best epoch's weights in memory: that of the highest score and, among equals, the lowest loss."""

    def __init__(self, network: Network, validation: Examples, multi_label: bool, patience: int) -> None:
        self.network, self.validation, self.multi_label, self.patience = network, validation, multi_label, patience
        self.history: History = []

    def should_stop(self, train_loss: float) -> bool:
        rows, truth = self.validation
        scores = self.network.scores(rows)
        loss = log_loss(scores, truth, self.multi_label) / (truth.size if self.multi_label else len(truth))
        epoch = len(self.history) + 1
        figures = {"train_loss": train_loss, "validation_loss": loss, "validation_score": self._score(scores, truth)}
        self.history.append({"epoch": epoch, **figures})
        best = max(self.history, key=lambda each: (each["validation_score"], -each["validation_loss"]))["epoch"]
        if best == epoch:
            self.scores = scores
            self.weights = {name: value.to("cpu", copy=True) for name, value in self.network.state_dict().items()}
        return epoch - best >= self.patience

    def _score(self, scores: Floats, truth: Truth) -> float:
        """Mean average precision where labels will get thresholds or there are just two, and else macro-F1."""
        if not self.multi_label and truth.shape[1] > 2:
            return macro_f1(truth, highest(scores))
        scores = scores if self.multi_label else scores - scores[:, ::-1]
        each = [average_precision_score(has, found) for has, found in zip(truth.T, scores.T, strict=True) if has.any()]
        return float(np.mean(each)) if each else 0.0
