"""How a data set's authors score it."""

from pydantic import BaseModel, ConfigDict, Field

from promptclf.task import Task

BY_CONTRACT = "contract_"  # before a metric's name: a contract has each label that any of its rows has


class Protocol(BaseModel):
    model_config = ConfigDict(frozen=True)

    metrics: list[str] = Field(min_length=1)
    """Those that get intervals. The first ranks the systems."""
    positive: str | None = None
    """Of two labels, the one that precision, recall and F are about."""
    none_column: bool = False
    """Having no label counts as one more label."""
    gold_labels_only: bool = False
    """An average over labels leaves out those that no gold row has, even if they were predicted."""
    average_over: int | None = None
    """The position of an input. Each of its values is scored apart, and the scores are averaged."""

    @classmethod
    def usual(cls, task: Task) -> Protocol:
        if task.multi_label:
            return cls(metrics=["macro_f1", "micro_f1"])
        rivals = [label for label in task.labels if label != task.fallback]
        return cls(metrics=["macro_f1", "accuracy", "mcc"], positive=rivals[0] if len(rivals) == 1 else None)

    @property
    def by_contract(self) -> bool:
        return any(metric.startswith(BY_CONTRACT) for metric in self.metrics)
