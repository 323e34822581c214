import pytest

from promptclf import Task
from promptclf.errors import PromptError
from promptclf.models import Message
from promptclf.prompting.method import Case, Method

TASK = Task(question="Is it fair?")
USER = "{% call user() %}{{ text }}{% endcall %}\n"


@pytest.fixture
def load(tmp_path):
    def load(source, name="mine.j2"):
        (tmp_path / name).write_text(source, encoding="utf-8")
        method = Method(tmp_path / name)
        method.check(TASK, method.settings.shots)
        return method

    return load


def test_a_file_with_no_blocks_is_one_message(load):
    method = load("{{ question }} {{ labels | join('/') }}\n{{ text }}")
    assert method.converse(TASK, Case(("A <b>",), TASK.labels)).messages == [
        Message("user", "Is it fair? No/Yes\nA <b>")
    ]


def test_a_method_extends_a_built_in_one_of_the_same_name_with_its_settings(load):
    source = '{% extends "methods/self_consistency.j2" %}{% set samples = 3 %}{% block steps %}Think.{% endblock %}'
    method = load(source, "self_consistency.j2")
    assert (method.settings.samples, method.settings.temperature) == (3, 0.7)
    conversation = method.converse(TASK, Case(("A",), TASK.labels))
    assert conversation.messages[conversation.pause - 1].content.endswith("Think.")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ text }}\n{% if %}", ", line 2"),
        ("{{ text }}\n\n{{ txet }}", ", line 3: 'txet' is undefined"),
        ("{{ text }}\n{{ text | shout }}", ", line 2: No filter"),
        ("{{ text }}\n{{ 1 / 0 }}", ", line 2: division"),
        ("{{ text }}\n{{ 'a' * 10**10 }}", ", line 2: the prompt is over the limit"),
        ("{{ text }}\n{{ 9 ** (9**9) }}", ", line 2: the power is too large"),
        ("{% for _ in range(9999) %}{{ text * 9999 }}{% endfor %}", ": the prompt is over the limit"),
        ("\n{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", ", line 2: .* steps"),
        ("{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(40) }}", ", line 1: .*over the limit"),
        ("{% call user() %}{% for _ in range(9999) %}{{ text * 99999 }}{% endfor %}{% endcall %}", ".*over the limit"),
        ("{% set n = namespace(s='x') %}{% for _ in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}", ".*the limit"),
        ("{{ text | center(9999999999) }}", ", line 1: the prompt is over the limit"),
        ("{{ text.ljust(9999999999) }}", ", line 1: the prompt is over the limit"),
        ("{{ text }}\n{{ text.__class__.__mro__ }}", ", line 2: .*unsafe"),
        ("{{ text }}\n{{ task.load('ledgar') }}", ", line 2"),
        ("{{ text }}\n{% include 'secret.txt' %}", ", line 2: there is no template"),
        ("\n{% extends 'mine.j2' %}", ", line 2: .*extends itself"),
        ("\n{% set samples = 0 %}{{ text }}", ", line 2: samples"),
        (USER + "Answer Yes or No.", ", line 2: text outside"),
        (USER + "{{ reason() }}", " ends with reason"),
        ("{{ question }}", " never shows the row's text"),
        ("{% set shots = 2 %}{{ text }}", " sets `shots`"),
    ],
)
def test_a_mistake_has_its_file_and_line(load, tmp_path, source, message):
    (tmp_path / "secret.txt").write_text("key")
    with pytest.raises(PromptError, match=rf"mine\.j2{message}"):
        load(source)
