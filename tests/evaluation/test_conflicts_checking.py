import pytest
import yaml

from promptclf import bench
from promptclf.errors import SettingError
from promptclf.evaluation.datasets import load_dataset, planted

NORM, ALTERED = "Buyer shall inspect every crate.", "Buyer shall not inspect every crate."
OTHERS = "Seller may store spare tools.\r\n\r\nIf a flood is forecast, Seller shall not store paint near tools."
WHOLE = {"name": "norm_conflicts", "level": "contract"}


@pytest.fixture(autouse=True)
def contracts(data, monkeypatch):
    text = f"{NORM}\r\n\r\n{OTHERS}"
    files = {f"contracts/{n}_firm{n}.txt": f"{text}\r\n\r\n{ALTERED} Deal {n}." for n in range(6)}
    pairs = [(n, NORM, ALTERED, 1) for n in range(6)]
    files["conflicts.csv"] = data.table(("contract_id", "norm1", "norm2", "conf_type"), *pairs)
    data.write("norm_conflicts/dataset.zip", files)
    data.cuad({f"deal {n}": (f"Deal {n}. {text}", {}) for n in range(4)})
    item = {"norm": [8, 8 + len(NORM)], "kind": "Modality", "sentence": ALTERED}
    items = [
        item | {"contract": f"deal {n}", "split": "test" if n < 2 else "train", "at": 8 + len(text) if n % 2 else 7}
        for n in range(4)
    ]
    monkeypatch.setattr(planted, "PLANTED", data.write("planted.yaml", yaml.safe_dump(items)))


def test_a_planted_sentence_and_its_norm_are_marked_whichever_comes_first():
    for row in load_dataset("planted_conflicts").rows:
        [conflict] = row.conflicts
        assert [row.fields[0][slice(*place)] for place in conflict.first + conflict.second] == [NORM, ALTERED]


def test_the_shipped_scorer_is_scored_only_on_contracts_that_it_has_not_seen():
    systems = {"c": {"check": "conflicts", "model": None}}
    with pytest.raises(SettingError, match="refit: true"):
        bench({"data": WHOLE, "folds": 2, "systems": systems})
    assert bench({"data": "planted_conflicts", "systems": systems})["c"].estimates["pairs_found"].value == 1


def test_each_fold_refits_on_its_own_contracts_and_the_planted_training_ones():
    result = bench({"data": WHOLE, "folds": 2, "systems": {"c": {"check": "conflicts", "model": None, "refit": True}}})
    assert (result["c"].labels, result["c"].estimates["pairs_found"].value) == (3 + 2, 1)
