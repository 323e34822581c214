import pytest
from sklearn.base import clone

from promptclf import PromptClassifier, Task
from promptclf.errors import PromptError
from promptclf.prompt_files import built_in


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_text(text, encoding=encoding)
        return Task.load(tmp_path / "mine.yaml")

    return load


def test_every_built_in_label_is_described():
    tasks = {name: Task.load(name) for name in built_in("task")}
    assert [len(tasks[name].labels) for name in ("ledgar", "unfair_tos", "cuad")] == [100, 8, 41]
    for name, task in tasks.items():
        assert task.name == name and all(task.descriptions[label] for label in task.labels)


def test_labels_stay_as_they_were_typed(load):
    task = load("question: Is it?\r\nlabels: [No, Yes, 1.10, null]\r\nmulti_label: false\r\n", "utf-8-sig")
    assert (task.name, task.labels, task.multi_label) == ("mine", ["No", "Yes", "1.10", "null"], False)
    assert task.label(" YES ") == task.label("Ｙes.") == "Yes"


def test_a_task_survives_a_round_trip_and_a_clone():
    task = Task.load("deontic")
    assert Task(**task.model_dump()) == clone(PromptClassifier(task)).task == task


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question: Q\nlabels:\n  - A\n - B\n", "line 4"),
        ("question: Q\nlables: [A, B]\n", "line 2: lables: is not a field"),
        ("labels: [A, B]\n", "line 1: question: Field required"),
        ("question: Q\nlabels:\n  A: one\n  B: two\n  A: three\n", "line 5: 'A' is there twice"),
        ("question: Q\nlabels:\n  - Fee\n  - fee\n", "line 4: .* twice"),
        ("question: Q\nlabels: [A]\n", "line 2: .* two labels"),
        ("question: Q\nlabels: [A, None]\nmulti_label: true\n", "line 2: .* leave it out"),
        ("question: Q\n\nmulti_label: perhaps\n", "line 3: multi_label"),
        ("question: Q\ndefault: Maybe\n", "line 2: default"),
        ("question: Q\nshares:\n  Yes: 7\n", "line 3: shares.Yes"),
        ("question: Q\nexamples:\n  - inputs: {text: T}\n    labels: [Maybe]\n", "line 4: .* not a label"),
        ("question: &q Q\nname: *q\n", "line 2: aliases"),
        ("question:\xa0Q\nlabels: [A, B]\n", "line 1: a no-break space"),
        ("- A\n", "line 1"),
        ("question: Q\nlabels: " + "[" * 5000, "line"),
    ],
)
def test_a_mistake_has_its_file_and_line(load, text, message):
    with pytest.raises(PromptError, match=rf"mine\.yaml, {message}"):
        load(text)


def test_a_tag_runs_no_code(load, tmp_path):
    with pytest.raises(PromptError):
        load(f"question: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']\n")
    assert not (tmp_path / "made").exists()


def test_a_tasks_words_and_a_rows_are_never_template_source(load, scripted):
    code = "{{ 7 * 7 }} {% include 'x' %} {{ cycler.__init__.__globals__ }}"
    task = load(f'question: "Q {code}"\nlabels:\n  "A {code}": "D {code}"\n  B: other\n')
    prompt = " ".join(message.content for message in PromptClassifier(task, model=scripted()).render(f"T {code}"))
    assert all(f"{place} {code}" in prompt for place in "QADT")


def test_descriptions_in_two_places_are_all_kept(load):
    task = load("question: Q\nlabels: {A: one, B: ''}\ndescriptions: {B: two}\n")
    assert task.descriptions == {"A": "one", "B": "two"}


def test_null_is_nothing_where_a_value_may_be_left_out(load):
    example = "{inputs: {text: T}, labels: [A], reasoning: null}"
    task = load(f"question: Q\nlabels: {{A: ~, B: null}}\ndefault: null\nexamples: [{example}]\n")
    assert (task.default, task.examples[0].reasoning, task.descriptions) == (None, None, {})
    assert load("question: Q\nlabels: [A, null]\ndefault: null\n").fallback == "null"


def test_an_unknown_name_lists_the_known():
    with pytest.raises(PromptError, match=r"no task 'unfair'.*unfair_tos"):
        Task.load("unfair")
