import pytest

from promptclf import bench
from promptclf.errors import SettingError

END = "The initial term of this Agreement shall commence on the Effective Date and continue for three (3) years."
RENEWAL = "This Agreement shall automatically renew for successive one (1) year terms."
SOLE = "Supplier appoints Buyer as its exclusive distributor of the Products in the Territory."
CONTRACTS = {
    "A": (f"{SOLE}\n\n{END} {RENEWAL}", {"Exclusivity": SOLE, "Expiration Date": END, "Renewal Term": RENEWAL}),
    "B": (f"Buyer shall pay.\n\n{END}", {"Expiration Date": END}),
    "C": ("Buyer shall pay. Soon is best.", {"Expiration Date": "Soon is best."}),
}


@pytest.fixture(autouse=True)
def contracts(data):
    every = CONTRACTS | {f"{title}2": (f"{text} Thanks.", marked) for title, (text, marked) in CONTRACTS.items()}
    data.cuad(every, tested=list(CONTRACTS))
    header = ["Filename", "Expiration Date", "Expiration Date-Answer", "Renewal Term", "Renewal Term-Answer"]
    rows = [[title, [END], "", marked.get("Renewal Term", ""), ""] for title, (_, marked) in every.items()]
    data.write("cuad/master_clauses.csv", data.table(header, *rows))


def answers(name, data, tmp_path, **options):
    results = bench({"data": data, "systems": {name: {"check": name, "model": None}}, **options}, tmp_path / "out")
    return [answer for _, answer in sorted(results.runs(name)[0].answers.items())]


def test_risks_gives_flags_and_runners_up_of_the_chosen_types(tmp_path):
    first, second, _ = answers("risks", {"name": "cuad", "level": "contract", "labels": ["Exclusivity"]}, tmp_path)
    assert (first.labels, second.labels) == (["Exclusivity"], [])
    assert [span[:3] for span in first.spans if span.flagged] == [(0, len(SOLE), "Exclusivity")]
    assert second.spans and not any(span.flagged for span in second.spans)


def test_term_counts_no_finding_as_wrong(tmp_path):
    assert [answer.labels for answer in answers("term", "agreement_term", tmp_path)] == [
        ["Auto-renewing"],
        ["Fixed"],
        None,
    ]


def test_the_training_contracts_are_refused(tmp_path):
    with pytest.raises(SettingError, match="was fitted on"):
        answers("risks", {"name": "cuad", "level": "contract"}, tmp_path, folds=2)
