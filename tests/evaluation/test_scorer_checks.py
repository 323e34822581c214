"""The unfair and topics checks in a benchmark."""

import pytest

from promptclf.errors import SettingError
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Dataset, Row
from promptclf.evaluation.datasets.lexglue import PROTOCOLS
from promptclf.evaluation.systems import contender_for
from promptclf.progress import no_progress
from promptclf.task import Task

LAW = "this agreement shall be governed by and construed in accordance with the laws of ohio ."
COPIES = "This Agreement may be executed in counterparts, each of which is an original."


@pytest.mark.parametrize(
    ("check", "data", "company", "labels"),
    [
        ("unfair", "unfair_tos", "Acme", [["Choice of law"], []]),
        ("topics", "ledgar", None, [["Governing Laws"], ["Counterparts"]]),
    ],
)
def test_each_row_gets_its_own_findings_and_fitted_rows_are_refused(check, data, company, labels):
    rows = [Row((text,), (), company, "test") for text in (LAW, COPIES)]
    dataset, system = Dataset(data, Task.load(data), rows, PROTOCOLS[data]), System(check=check, model=None)
    _, answers = contender_for(system, dataset, rows, 0).run([], [], rows, no_progress)
    assert [answer.labels for answer in answers] == labels
    with pytest.raises(SettingError, match="fitted on 1 of"):
        contender_for(system, dataset, [Row((LAW,), (), company, "validation")], 0)
