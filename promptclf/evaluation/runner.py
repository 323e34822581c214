"""Runs a config's systems on its data, and keeps each run so that the next call need not repeat it."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from promptclf.errors import PromptclfError, SettingError
from promptclf.evaluation.config import Config, System
from promptclf.evaluation.datasets import Dataset, load_dataset
from promptclf.evaluation.fingerprints import describe, digest, versions
from promptclf.evaluation.metrics import with_metrics
from promptclf.evaluation.results import GoldRow, Results, Run
from promptclf.evaluation.saving import restored, run_file, save_run
from promptclf.evaluation.span_metrics import SPAN_METRICS
from promptclf.evaluation.splits import Design, contracts_of, training_sample
from promptclf.evaluation.systems import Contender, contender_for, trivial_baselines
from promptclf.evaluation.systems.base import UNRELATED, Cap
from promptclf.progress import Progress, no_progress
from promptclf.task import NONE, listed

RAW = "{} (raw)"


@dataclass
class Trial:
    """A run that is wanted, with the answers that it has so far."""

    entry: str
    """Its system's key in the config."""
    run: Run
    contender: Contender
    rows: list[int]
    train_limit: int | None

    @property
    def complete(self) -> bool:
        return all(position in self.run.answers for position in self.rows)


class Runner:
    """Checks the whole config when it is made, so that no mistake waits behind an hour's work."""

    def __init__(self, config: Config, folder: Path | None = None) -> None:
        self.config, self.folder, self.versions = config, folder, versions()
        with config.at("data"):
            self.dataset = _dataset(config.data)
        if config.metrics:
            with config.at("metrics"):
                protocol = with_metrics(self.dataset.protocol, config.metrics, self.dataset.task)
            self.dataset = replace(self.dataset, protocol=protocol)
        elif not any(system.check for system in config.systems.values()):  # only a check points at places
            usual = self.dataset.protocol
            metrics = [name for name in usual.metrics if name not in SPAN_METRICS] or usual.metrics
            self.dataset = replace(self.dataset, protocol=usual.model_copy(update={"metrics": metrics}))
        self.design = Design.of(self.dataset, config.folds, config.sampling, config.seed)
        self._data = _data_digest(self.dataset, self.design)
        self.trials: list[Trial] = []
        for entry, system in config.systems.items():
            with config.at("systems", entry):
                self.trials += self._trials(entry, system)
        known = self.dataset.rows if len(self.design.folds) > 1 else self.design.folds[0].train
        for name, constant in trivial_baselines(self.dataset, known).items():
            self.trials.append(self._trial("", name, constant, System(baseline=name)))
        names = Counter(name for _, name in {(trial.entry, trial.run.system) for trial in self.trials})
        if taken := [name for name, count in names.items() if count > 1]:
            raise SettingError(f"The benchmark adds a system named {taken[0]!r} by itself: rename yours.")

    def cautions(self) -> Iterator[str]:
        """What to know before the work starts."""
        yield from self.design.leaks()
        systems = self.config.systems.items()
        bare = [name for name, system in systems if system.prompt and "task" not in system.parameters]
        if bare and not self.dataset.worded:
            yield f"The data has no `task`, so {listed(bare)} will see only the labels' names, and no question."

    def run(self, only: Sequence[str] | None = None, fresh: bool = False, progress: Progress = no_progress) -> Results:
        """Systems outside `only` are not run, but their saved runs are scored. `fresh` ignores those of the rest."""
        self.config.check_systems(only)
        if self.folder:
            (self.folder / "runs").mkdir(parents=True, exist_ok=True)  # fail now, not after the model's work
        chosen = [trial for trial in self.trials if only is None or trial.entry in ("", *only)]
        unfinished = {}
        for trial in chosen:
            if not fresh:
                self._restore(trial)
            try:
                self._finish(trial, progress)
            except (PromptclfError, ValueError) as error:  # scikit-learn's, as for a sample with one label
                unfinished[_title(trial.run)] = str(error)
        # Last, so that what another process has finished meanwhile is there too.
        others = [trial for trial in self.trials if not (only is None or trial.entry in ("", *only))]
        for trial in others:
            self._restore(trial)
        begun = {trial.entry for trial in others if trial.complete}
        pending = [_title(t.run) if t.entry in begun else t.entry for t in others if not t.complete]
        return self._results(unfinished, list(dict.fromkeys(pending)))

    def _trials(self, entry: str, system: System) -> Iterator[Trial]:
        if (cap := system.parameters.get("max_cost")) is not None:
            system = system.changed({"max_cost": Cap(cap)})
        # The raw run comes first: its requests include the other's, which the store then answers.
        for name, changes in [(RAW.format(entry), {"calibrate": False})] * system.raw + [(entry, {})]:
            for variant, settings in system.changed(changes).variants():
                seed = self.config.seed if settings.seed is None else settings.seed
                contender = contender_for(settings, self.dataset, self.design.tested, seed)
                learns_from_labels = contender.kind == "trained" and "teacher" not in system.parameters
                curve = self.config.curve * learns_from_labels if system.curve is None else system.curve
                available = min(len(fold.train) for fold in self.design.folds)
                most = available if system.train_limit is None else min(system.train_limit, available)
                for size in [None, *sorted({size for size in curve if size < most})]:
                    yield self._trial(entry, name, contender, settings, variant, size)

    def _trial(
        self, entry: str, name: str, contender: Contender, system: System, variant: str = "", size: int | None = None
    ) -> Trial:
        seed, train_limit = self.config.seed if system.seed is None else system.seed, size or system.train_limit
        given = {key: value for key, value in contender.settings().items() if key not in UNRELATED}
        settings = describe(dict(sorted(given.items())) | {"train_limit": train_limit})
        run = Run(
            format_version=1,
            system=name,
            kind=contender.kind,
            variant=variant,
            curve_size=size,
            seed=seed,
            settings=settings,
        )
        run.fingerprint = digest([settings, seed, self._data, self.versions.get("promptclf")])
        return Trial(entry, run, contender, self.design.sample(system.limit), train_limit)

    def _finish(self, trial: Trial, progress: Progress) -> None:
        run, wanted = trial.run, set(trial.rows)
        for number, fold in enumerate(self.design.folds):
            rows = [position for position in fold.test if position in wanted]
            missing = [p for p in rows if p not in run.answers or run.answers[p].status == "error"]
            if not missing:
                continue
            if run.kind == "trained":  # two fits may differ, so their answers are never mixed
                missing, run.answers = rows, {p: run.answers[p] for p in run.answers.keys() - set(fold.test)}
            train, validation = fold.train, fold.validation
            if trial.train_limit is not None:  # validation rows are labels too
                train, validation = training_sample(train, trial.train_limit, run.seed), []
            title = _title(run) + f", fold {number + 1}" * (len(self.design.folds) > 1)

            def report(step: str, done: int, total: int, title: str = title) -> None:
                progress(f"{title}: {step}", done, total)

            test = [self.design.tested[position] for position in missing]
            run.fits[number], answers = trial.contender.run(train, validation, test, report)
            run.answers |= zip(missing, answers, strict=True)
            run.model, run.versions = trial.contender.model, self.versions
            save_run(self._file(run), run)

    def _restore(self, trial: Trial) -> None:
        trial.run = restored(self._file(trial.run), trial.run)

    def _file(self, run: Run) -> Path | None:
        return None if run.kind == "trivial" else run_file(self.folder, run.system, run.variant, run.curve_size)

    def _results(self, unfinished: dict[str, str], pending: list[str]) -> Results:
        dataset, design = self.dataset, self.design
        contracts = contracts_of(design.tested)
        return Results(
            format_version=1,
            name=self.config.name or dataset.name,
            dataset=dataset.name,
            task=dataset.task,
            protocol=dataset.protocol,
            seed=self.config.seed,
            folds=len(design.folds),
            sampling=design.sampling,
            notes=dataset.notes,
            warnings=[*self.cautions(), *design.doubts()],
            unfinished=unfinished,
            pending=pending,
            training_labels=Counter(label for row in design.folds[0].train for label in row.labels or [NONE]),
            rows=[
                GoldRow.of(row, contract, stratum)
                for row, contract, stratum in zip(design.tested, contracts, design.strata, strict=True)
            ],
            runs=[
                trial.run.model_copy(update={"answers": {p: trial.run.answers[p] for p in trial.rows}})
                for trial in self.trials
                if trial.complete
            ],
        )


def _title(run: Run) -> str:
    return ", ".join(filter(None, [run.system, run.variant, f"{run.curve_size} labels" if run.curve_size else ""]))


def _dataset(data: Any) -> Dataset:
    if isinstance(data, Dataset):
        return data
    options = dict(data) if isinstance(data, Mapping) else {"name": data}
    name = options.pop("name", None) or options.pop("table", None)
    if not isinstance(name, str | os.PathLike):
        raise SettingError("give a data set's name or a table's path, alone or as `name` or `table` with its options.")
    return load_dataset(name, **options)


def _data_digest(dataset: Dataset, design: Design) -> str:
    parts = [part for fold in design.folds for part in (fold.train, fold.validation)]
    rows = [
        digest([(r.fields, r.labels, r.contract, r.reasoning, r.marks) for r in rows])
        for rows in (*parts, design.tested)
    ]
    names = sorted({row.contract for row in dataset.rows if row.contract})
    texts = [digest(dataset.contract_text(name)) for name in names] if dataset.contract_text else []
    texts += [digest(row.conflicts) for row in dataset.rows if row.conflicts]
    return digest([rows, texts, [fold.test for fold in design.folds], dataset.task.model_dump()])
