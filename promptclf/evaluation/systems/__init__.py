"""Each kind of system behind one interface."""

from collections.abc import Sequence

from promptclf.classifiers import PromptClassifier
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Dataset, Row
from promptclf.evaluation.systems.ambiguity import Detecting
from promptclf.evaluation.systems.base import Contender
from promptclf.evaluation.systems.checks import checking
from promptclf.evaluation.systems.context import InContext, with_context
from promptclf.evaluation.systems.prompted import Prompted
from promptclf.evaluation.systems.trained import Trained
from promptclf.evaluation.systems.trivial import trivial_baselines

__all__ = ["Contender", "contender_for", "trivial_baselines"]


def contender_for(system: System, dataset: Dataset, tested: Sequence[Row], seed: int) -> Contender:
    if system.check is not None:
        return checking(system, dataset, tested, seed)
    if system.ambiguity is not None:
        return Detecting(system, dataset)
    task = with_context(dataset) if system.context else dataset.task
    prompted = system.prompt is not None or isinstance(system.estimator, PromptClassifier)
    contender = Prompted(system, task, seed) if prompted else Trained(system, dataset, task, seed)
    return InContext(contender, dataset, system.context) if system.context else contender
