import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from promptclf import PromptclfError
from promptclf.evaluation import DataError, load_collection, load_dataset
from promptclf.evaluation.datasets.lexglue import stored_replies


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def seen(dataset):
    return [(*row.fields, row.labels, row.contract, row.split) for row in dataset.rows]


def test_the_hubs_label_indices_are_downloaded_once(source):
    (source.folder / "unfair_tos").mkdir(parents=True)
    for split in ("train", "validation", "test"):
        table = pa.table({"text": ["we may end it . \n", "hello"], "labels": [[7, 1], []]})
        pq.write_table(table, source.folder / f"unfair_tos/{split}-00000-of-00001.parquet")
    for _ in range(2):
        rows = load_dataset("unfair_tos").split("test")
        assert [(*r.fields, r.labels) for r in rows] == [
            ("we may end it .", ("Unilateral termination", "Arbitration")),
            ("hello", ()),
        ]
    assert len(source.asked) == 3


def test_the_data_folder_comes_first_and_a_smaller_set_is_noted(data, source):
    for split in ("train", "test"):
        data.write(f"ledgar/{split}.jsonl", lines({"text": "Ohio law governs.", "label": "Governing Laws"}))
    dataset = load_dataset("ledgar")
    assert seen(dataset)[1] == ("Ohio law governs.", ("Governing Laws",), None, "test")
    assert "not comparable" in dataset.notes[0]
    assert source.asked == []


def test_a_failed_download_says_what_to_fetch_and_where_to_put_it(data, source, home):
    with pytest.raises(DataError, match=f"HTTP 404.*Fetch {source.url}/cuad/data.zip.*{data.folder}/cuad/data.zip"):
        load_dataset("cuad")
    source.write("cuad/data.zip", "<!DOCTYPE html><p>Sign in")
    with pytest.raises(DataError, match="a web page"):
        load_dataset("cuad")
    assert not (home / "data/cuad/data.zip").exists()
    with pytest.raises(DataError, match=r"has no download\. Get the norm sentences"):
        load_dataset("norm_sentences")


def test_a_damaged_file_is_named(data):
    data.write("cuad/data.zip", "half a file")
    with pytest.raises(DataError, match="files of cuad are not in their source's format"):
        load_dataset("cuad")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("cuda", {}, "no data set 'cuda'"),
        ("cuad", {"level": "page"}, "level: Input should be"),
        ("cuad", {"size": 3}, "options are: labels, level"),
        ("cuad", {"labels": ["Exclusivty"]}, "Did you mean 'Exclusivity'"),
        ("legalbench", {"task": "../x"}, "task: String should match"),
        ("absent.csv", {}, "does not exist"),
    ],
)
def test_bad_options(name, options, message):
    with pytest.raises(PromptclfError, match=message):
        load_dataset(name, **options)


def test_stored_replies_count_each_name_in_any_case(data):
    replies = [{"gold": "None", "reply": "ARBITRATION and jurisdiction."}, {"gold": "Arbitration", "reply": "No."}]
    data.write("unfair_tos/gpt35_zero_shot.jsonl", lines(*replies))
    assert stored_replies("unfair_tos") == ([(), ("Arbitration",)], [("Jurisdiction", "Arbitration"), ()])


def test_cuad_in_windows_and_whole(data):
    text = "one two three four  sole supplier seven eight nine ten"
    data.cuad({"A ": (text, {"Exclusivity": "sole supplier"}), "B": ("Nothing here.", {})}, tested=["B"])
    assert seen(load_dataset("cuad", labels=["exclusivity"], words=4, overlap=1)) == [
        ("one two three four", (), "A ", "train"),
        ("four sole supplier seven", ("Exclusivity",), "A ", "train"),
        ("seven eight nine ten", (), "A ", "train"),
        ("Nothing here.", (), "B", "test"),
    ]
    whole = load_dataset("cuad", level="contract").rows[0]
    assert [(whole.fields[0][start:end], label) for start, end, label in whole.marks] == [
        ("sole supplier", "Exclusivity")
    ]


def test_a_renewal_term_is_not_always_automatic(data):
    end = "It ends in 2030."
    renewals = {
        "It renews automatically each year.": "Auto-renewing",
        "It shall be extended for successive years unless a party objects.": "Auto-renewing",
        "Buyer has the option to renew.": "Fixed",
        "It shall not automatically renew, but the parties may agree to.": "Fixed",
        "": "Fixed",
        "It runs from year to year if its continuance is approved.": None,
    }
    contracts = {
        f"Deal, {n} ": (
            f"Preamble. {end} {renewal}",
            {"Expiration Date": end} | ({"Renewal Term": renewal} if renewal else {}),
        )
        for n, renewal in enumerate(renewals)
    }
    data.cuad(contracts | {"Forever": (end, {"Expiration Date": end})})
    header = ["Filename", "Expiration Date", "Expiration Date-Answer", "Renewal Term", "Renewal Term-Answer"]
    rows = [[f"Deal_{n}.PDF'", [end], "1/1/30", [renewal] if renewal else [], ""] for n, renewal in enumerate(renewals)]
    data.write("cuad/master_clauses.csv", data.table(header, *rows, ["Forever.pdf", [end], "Perpetual", [], ""]))
    dataset = load_dataset("agreement_term")
    assert [(*row.fields, *row.labels) for row in dataset.rows] == [
        (f"{end} {renewal}".strip(), label) for renewal, label in renewals.items() if label
    ]
    assert "2 of 7 contracts are left out" in dataset.notes[0]


def test_ambiguity_from_the_authors_archive(data, source):
    rows = [
        ["Contract Name", "Sentences", "Final References"],
        ["CAFEÃŒ S.A.", "Soon. ", "Not Ambiguous"],
        ["B", "?", ""],
    ]
    source.write("ambiguity/Data.zip", {"Data/Ambiguity-Detection-CUAD.csv": "\ufeff" + data.table(*rows)})
    data.cuad({"CAFE\u0301 S.A. ": ("The whole text.", {})})
    dataset = load_dataset("ambiguity")
    assert seen(dataset) == [("Soon.", ("Not ambiguous",), "CAFEÃŒ S.A.", "train")]
    assert "1 more have no label" in dataset.notes[0]
    assert dataset.contract_text("CAFEÃŒ S.A.") == "The whole text."


def test_reqeval_marks_the_pronoun(data):
    for file in ("training", "test"):
        row = "lib#01\tSend <referential>it</referential>.\tNOCUOUS\t\n"
        data.write(f"reqeval/{file}.tsv", f"ID\tSentence\tDetected as\tResolved as\n{row}")
    assert seen(load_dataset("reqeval"))[1] == ("Send [it].", ("Ambiguous",), "lib", "test")


def test_contract_nli(data):
    annotations = [{"annotations": {"nda-1": {"choice": "Contradiction", "spans": [1]}}}]
    document = {"file_name": "a.pdf", "text": "\n Keep it secret.\n", "spans": [[0, 6], [7, 18]]}
    content = {
        "documents": [document | {"annotation_sets": annotations}],
        "labels": {"nda-1": {"hypothesis": "Copies are allowed."}},
    }
    members = {f"contract-nli/{split}.json": json.dumps(content) for split in ("train", "dev", "test")}
    data.write("contractnli/contract-nli.zip", members)
    dataset = load_dataset("contract_nli")
    assert seen(dataset)[1] == ("Keep it secret.", "Copies are allowed.", ("Contradiction",), "a.pdf", "validation")
    assert (dataset.rows[1].marks, dataset.rows[1].candidates) == (((5, 15, "Contradiction"),), ((0, 4), (5, 15)))
    assert "1 of its 423" in dataset.notes[0]

    rows = [["" if n == 0 else "Text.", f"H{n % 17}", n % 3] for n in range(18)]
    table = data.table(["concatenated_spans", "hypothesis", "label"], *rows)
    data.write("contractnli/train_evidence.zip", {"train_evidence.csv": table})
    assert seen(load_dataset("contract_nli_evidence"))[-2:] == [
        ("Text.", "H16", ("Contradiction",), "document 0", "train"),
        ("Text.", "H0", ("Not mentioned",), "document 1", "train"),
    ]


def test_legalbench_can_keep_to_cuads_test_contracts(data):
    data.cuad({"Seen": ("a", {}), "Unseen": ("b", {})}, tested=["Unseen"])
    rows = data.table(
        ["text", "answer", "document_name"], ["A", "Yes", "Seen.pdf"], ["B", "No", " Unseen.PDF"], delimiter="\t"
    )
    asked = data.table(["question", "text", "answer"], ["Is it?", "A", "Yes"], delimiter="\t")
    members = {
        f"{t}/{s}.tsv": text for t, text in (("cuad_x", rows), ("contract_qa", asked)) for s in ("train", "test")
    }
    prompts = {f"{task}/base_prompt.txt": "Is it exclusive?\n\nClause:" for task in ("cuad_x", "contract_qa")}
    data.write("legalbench/tasks.zip", members | prompts)
    dataset = load_dataset("legalbench", task="cuad_x", unseen=True)
    assert (dataset.task.question, [row.fields for row in dataset.split("test")]) == ("Is it exclusive?", [("B",)])
    assert load_dataset("legalbench", task="contract_qa").rows[0].fields == ("A", "Is it?")


def test_lexdemod(data):
    for file, split in (("train_eval", "eval"), ("test", "test")):
        row = ["../data/2019/ex-1.htm-60", "[tenant] Tenant 's ( sub - let ) [ x ] .", "[1, 0, 1, 0, 0, 0, 0]", split]
        data.write(f"lexdemod/{file}_annotated_data.csv", data.table(["cid", "text", "label", "split"], row))
    expected = ("Tenant's (sub-let) [x].", "Tenant", ("Obligation", "Prohibition"), "2019/ex-1.htm", "validation")
    assert seen(load_dataset("lexdemod"))[0] == expected


def test_presumed_negatives_are_as_alike_as_the_conflicts(data):
    conflict = ["Buyer shall pay the carrier directly.", "Buyer shall not pay the carrier directly."]
    alike = ["Seller shall insure the goods in transit.", "Seller shall label the goods in transit."]
    text = "\n\n".join([*conflict, "Notices must be written.", *alike, "Either party may audit records."])
    header = ["contract_id", "norm1", "norm2", "conf_type"]
    members = {
        "conflicts.csv": data.table(header, [7, *conflict, 1]),
        "contracts/7_acme.mfg.1999_conflicting.txt": text,
    }
    data.write("norm_conflicts/dataset.zip", members)
    assert seen(load_dataset("norm_conflicts")) == [
        (*conflict, ("Modality",), "acme", "train"),
        (*alike, ("No conflict",), "acme", "train"),
    ]


def test_conflicts_are_located_in_their_contracts(data):
    short, long = "Buyer may pay", "Buyer may pay only in cash."
    pairs = [[7, long, short, 3], [7, short, long, 3], [8, "Seller shall ship.", "Nowhere.", 1]]
    members = {
        "conflicts.csv": data.table(["contract_id", "norm1", "norm2", "conf_type"], *pairs),
        "contracts/7_acme.mfg.1999.txt": "Buyer may pay\nonly in cash. Buyer may pay. Buyer may pay.",
        "contracts/8_acme.mfg.2001.txt": "Seller shall ship.",
        "contracts/9_other.txt": "No pair is labelled.",
    }
    data.write("norm_conflicts/dataset.zip", members)
    dataset = load_dataset("norm_conflicts", level="contract")
    assert [(row.contract, row.labels, row.conflicts) for row in dataset.rows] == [
        ("acme", ("Object",), ((((28, 41), (43, 56)), ((0, 27),), "Object"),)),
        ("acme", ("Modality",), ((((0, 18),), (), "Modality"),)),
    ]
    assert "2 distinct conflicts into 2 contracts; 1 cannot" in dataset.notes[0]


def test_acord_ranks_only_the_judged_clauses(data):
    members = {
        "corpus.jsonl": lines(*({"_id": name, "text": name} for name in "abc")),
        "queries.jsonl": lines({"_id": "q", "text": "cap"}, {"_id": "other", "text": "law"}),
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\nq\ta\t4\nq\tb\t0\n",
    }
    data.write("acord/acord.zip", members)
    collection = load_collection("acord")
    assert collection.queries == {"q": "cap"}
    assert collection.score({"q": {"c": 9, "a": 2, "b": 1}})["nDCG@5"] == 1


def test_aila_counts_a_missing_statute_and_an_unanswered_query(data):
    judged = ["AILA_Q1 Q0 S1 1", "AILA_Q11 Q0 S1 1", "AILA_Q11 Q0 S58 1", "AILA_Q12 Q0 S1 1"]
    members = {
        "Query_doc.txt": "AILA_Q1||One\r\nAILA_Q11||Eleven\r\nAILA_Q12||Twelve\r\n",
        "relevance_judgments_statutes.txt": "\n".join(judged),
        "Object_statutes/S1.txt": "Title: Writs",
    }
    data.write("aila/AILA_2019_dataset.zip", members)
    collection = load_collection("aila_statutes")
    assert (list(collection.documents), list(collection.queries.values())) == (["S1"], ["Eleven", "Twelve"])
    assert collection.score({"AILA_Q11": {"S1": 1}})["AP"] == 0.25


def test_a_users_table_with_a_second_to_test_on(data):
    train = data.write("a.csv", "Clause,Label,Contract\nPay.,Fees,lease\nOhio.,Law,nda\n")
    dataset = load_dataset(train, test=data.write("b.csv", "Clause,Label\nIowa.,law\n"), positive="law")
    assert seen(dataset)[1:] == [("Ohio.", ("Law",), "nda", "train"), ("Iowa.", ("Law",), None, "test")]
    assert dataset.protocol.positive == "Law"
    blank = data.write("c.csv", "Clause,Label,Contract\nPay.,Fees,\nOhio.,Law,nda\nIowa.,Law,N DA\n")
    assert [row.contract for row in load_dataset(blank).rows] == [None, "nda", "nda"]
