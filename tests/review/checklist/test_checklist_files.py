import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptclf.errors import SettingError
from promptclf.review.checklist.statements import Statement, load

TWO = ["Liability is capped.", "30 days' notice is needed to terminate."]


@pytest.fixture
def loaded(tmp_path):
    def read(text, name="list.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "layout",
    [
        "{0}\n{1}",
        "# ours\n\n- {0}\n\n// later\n* {1}\n",
        "Supplier checklist\n1. {0}\n2) {1}\n",
        "Things we need:\n\t•\t{0}\n  (b) {1}  \n",
        "What we want\n=====\n- [ ] {0}\n- [x] {1}\n",
        "Risk Points\n{0}\n\nTERM\n{1}\n",
        "1.1 Liability is\n    capped.\n2.\t{1}\n",
    ],
)
def test_a_text_file_is_read_as_people_type_it(loaded, layout):
    assert [statement.text for statement in loaded(layout.format(*TWO)).statements] == TWO


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["list.txt", "list.YML"])
def test_windows_files_are_read(loaded, encoding, name):
    text = "- The Buyer’s fee is £50.\r\n- Liability is capped.\r\n"
    assert [s.text for s in loaded(text, name, encoding).statements] == ["The Buyer’s fee is £50.", TWO[0]]


def test_titles_are_reported_and_lead_ins_are_joined(loaded):
    checklist = loaded("Our checklist\n\nThe Supplier must:\n(a) keep records\n(b) hold insurance\n1.5% is the rate\n")
    assert checklist.headings == ["Our checklist"]
    assert [s.text for s in checklist.statements] == [
        "The Supplier must keep records",
        "The Supplier must hold insurance",
        "1.5% is the rate",
    ]


def test_lines_without_full_stops_are_all_statements(loaded):
    lines = ["Liability is capped", "Delaware law applies", "payment is due in 30 days"]
    assert [s.text for s in loaded("\n".join(lines[:2])).statements] == lines[:2]
    assert [s.text for s in loaded("\n\n".join(lines)).statements] == lines


def test_yaml_gives_names_and_expected_answers(loaded):
    text = """
title: Our points for suppliers
statements:
  - Liability is capped.
  - Law: Delaware law applies.
  - Governing law: New York
  - The term renews by itself: no
  - {name: Audit, statement: The Supplier may audit us., expect: [contradiction, Not Mentioned]}
"""
    assert loaded(text, "list.yaml").statements == [
        Statement("Liability is capped."),
        Statement("Delaware law applies.", "Law"),
        Statement("Governing law: New York"),
        Statement("The term renews by itself", None, ("Contradiction",)),
        Statement("The Supplier may audit us.", "Audit", ("Contradiction", "Not mentioned")),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "# nothing\n\n", "holds no statement"),
        ("a.txt", "Liability is capped.\nIndemnity\n", "line 2: 'Indemnity' is no statement"),
        ("a.txt", "It is " + "very " * 100, "line 1: a statement may have 400 characters"),
        ("a.txt", "Liability is capped.\n" * 201, "the limit is 200"),
        ("a.txt", "#" * 250_001, "limit of 250 kB"),
        ("a.txt", "PK\3\4\0\0\1", "not a plain checklist"),
        ("a.csv", "name,statement\nCap,Liability is capped.", "not a plain checklist"),
        ("a.yaml", "Cap:\n  statement: It is capped.\n  expect: maybe", "line 2: expect is one or more of"),
        ("a.yaml", "Cap:\n  statement: It is capped.\n  expcet: no", "line 2: an entry has one `statement`"),
        ("a.yaml", "- It is capped.\n- a: b: c", "line 2"),
        ("a.yaml", "It is capped.\nIt renews.", 'start each statement with "- "'),
        ("a.yaml", "a: &a [It is capped.]\nb: [*a, *a]", "aliases are not read"),
    ],
    ids=range(12),
)
def test_a_mistake_is_named(loaded, name, text, message):
    with pytest.raises(SettingError, match=message):
        loaded(text, name)


def test_a_no_break_space_is_a_space(tmp_path):
    (path := tmp_path / "a.yaml").write_text("Cap:\n  statement:\xa0It is capped.\n  expect: no", "utf-8")
    assert [(s.text, s.expected) for s in load(path).statements] == [("It is capped.", ("Contradiction",))]


def test_a_yaml_tag_runs_no_code(tmp_path):
    (path := tmp_path / "a.yaml").write_text(f"- !!python/object/apply:os.system ['touch {tmp_path / 'ran'}']")
    assert load(path).statements[0].text.startswith("touch") and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("source", ["no-such-list", "x" * 5000, [], [3], ["  "], None], ids=range(6))
def test_other_sources_are_refused(source):
    with pytest.raises(SettingError):
        load(source)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*"-:#[]{}&*\n\t. ", "\n  ", "1.", "statement", "expect", "no", "It is so"])))
def test_any_file_gives_statements_or_a_message(tmp_path_factory, parts):
    for name in ("any.txt", "any.yaml"):
        (path := tmp_path_factory.getbasetemp() / name).write_text("".join(parts))
        try:
            assert all(len(s.text.split()) > 1 and s.expected for s in load(path).statements)
        except SettingError as error:
            assert name in str(error)
