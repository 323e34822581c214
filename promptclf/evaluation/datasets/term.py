"""Fixed against auto-renewing terms, derived by rule from the clauses that CUAD's experts marked."""

import re

from promptclf.evaluation.datasets.base import Dataset, Row
from promptclf.evaluation.datasets.cuad import Marked, contract_text, find_contract
from promptclf.evaluation.datasets.reading import read_csv
from promptclf.evaluation.datasets.sources import data_file, on_hub
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

WORDS = 200  # of every passage, so that its length gives nothing away
NEAR = 600  # characters from an expiration clause within which a renewal clause is in its passage

_AUTOMATIC = re.compile(
    r"(?<!not )(?<!not be )(?<!no )\bautomatic|\bauto-?renew|\bevergreen|\b(month|year)[- ]to[- ]\1"
    r"|\b(shall|will)( be| then| thereafter)* (renew|extend|continue)\w*"
    r"[^.]*\b(successive|additional|further)\b[^.]*\bunless"
)
_ON_APPROVAL = re.compile(r"\bcontinuance\b[^.]*\bapproved")
_BY_CHOICE = re.compile(r"\boption|\bmay\b|\bright to\b|\bmutual|\bnegotiat|\bif agreed|\bwritten agreement")
_OPEN_ENDED = re.compile(r"\buntil (\w+ )?terminated|\bperpetu|\bindefinite")


def agreement_term() -> Dataset:
    records = read_csv(data_file("cuad/master_clauses.zip", "cuad/master_clauses.csv"), "master_clauses.csv")
    rows = []
    for record in records:
        contract = find_contract(record["Filename"])
        if (passage := _passage(contract)) and (label := _label(record, passage)):
            rows.append(Row((passage,), (label,), contract.title, contract.split))
    note = (
        f"Labels are derived by rule from CUAD's marked clauses, and a row is {WORDS} words from the clause on the "
        f"term. {len(records) - len(rows)} of {len(records)} contracts are left out: no term, no end, or unclear."
    )
    protocol = Protocol(metrics=["weighted_f1", "mcc", "accuracy"], positive="Auto-renewing")
    return Dataset("agreement_term", Task.load("agreement_term"), rows, protocol, [note], contract_text)


def _label(record: dict[str, str], passage: str) -> str | None:
    """A Renewal Term may be a party's option, which leaves the term fixed."""
    renewal = " ".join(record["Renewal Term"].replace("\\n", " ").lower().split()).strip("[]")
    if _AUTOMATIC.search(renewal):
        return None if _ON_APPROVAL.search(renewal) else "Auto-renewing"
    if "perpetual" in record["Expiration Date-Answer"].lower() + record["Renewal Term-Answer"].lower():
        return None
    if renewal:
        return "Fixed" if _BY_CHOICE.search(renewal) else None
    unmarked_renewal = re.search(r"\brenew", passage, re.I) and _AUTOMATIC.search(passage.lower())
    return None if unmarked_renewal or _OPEN_ENDED.search(record["Expiration Date"].lower()) else "Fixed"


def _passage(contract: Marked) -> str:
    ends, renewals = (
        sorted(start for start, _ in contract.spans[kind]) for kind in ("Expiration Date", "Renewal Term")
    )
    starts = [start for start in ends if not renewals or 0 <= renewals[0] - start <= NEAR] + renewals
    return " ".join(contract.text[starts[0] :].split(maxsplit=WORDS)[:WORDS]) if starts else ""


DATASETS = {"agreement_term": agreement_term}
ADDRESSES = {"cuad/master_clauses.csv": on_hub("theatticusproject/cuad", "CUAD_v1")}
