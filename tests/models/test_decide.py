import random

import numpy as np
import pytest
from llama_cpp import Llama
from scipy.special import softmax

from promptclf.errors import ModelError, SettingError
from promptclf.models import Decision, Message
from promptclf.models.base import decided
from promptclf.models.local import model as local

OPTIONS = ["Termination", "Termination for convenience", "Termination for cause", "Payment", "Payment terms"]
CLAUSES = [
    "Either party may end this Agreement on notice.",
    "Either party may end this Agreement for breach.",
    "Fees are due in thirty days.",
]


def ask(text, options=OPTIONS):
    system = Message("system", f"Name the topic of the clause. Reply with one of: {', '.join(OPTIONS)}.")
    return Decision([system, Message("user", text)], options)


def one_at_a_time(model, requests):
    """The same distributions from llama-cpp-python's own single-sequence decoding, with nothing shared."""
    plain = Llama(str(model.path), logits_all=True, n_ctx=256, verbose=False)
    for request in requests:
        prompt, options = model.chat.prompt(request.messages), [model.chat.words(o) for o in request.options]
        begins = []
        for option in options:
            plain.reset()
            plain._ctx.kv_cache_clear()
            plain.eval(prompt + option)
            steps = softmax(plain.scores[len(prompt) - 1 : len(prompt) + len(option) - 1].astype(float), axis=1)
            begins.append(np.prod(steps[range(len(option)), option]))
        exact = {}
        for option, mass in sorted(zip(map(tuple, options), begins, strict=True), key=lambda pair: -len(pair[0])):
            exact[option] = mass - sum(m for longer, m in exact.items() if longer[: len(option)] == option)
        yield np.array([exact[tuple(option)] for option in options]) / sum(exact.values())


def distribution(reply):
    return np.array(list(reply.probabilities.values()))


def test_options_of_several_tokens_and_prefixes_match_plain_decoding(full_model):
    requests = [ask(clause) for clause in CLAUSES]
    for reply, expected in zip(full_model.decide(requests), one_at_a_time(full_model, requests), strict=True):
        assert list(reply.probabilities) == OPTIONS
        assert distribution(reply).sum() == pytest.approx(1)
        assert np.log(distribution(reply)) == pytest.approx(np.log(expected), abs=0.15)
        assert reply.text == OPTIONS[distribution(reply).argmax()]


def test_an_option_is_scored_only_as_far_as_it_differs_from_the_others(full_model):
    short, long = ["Payment", "Term"], ["Payment of fees, costs and taxes", "Term"]
    replies = full_model.decide([ask(CLAUSES[2], short), ask(CLAUSES[2], long)])
    assert distribution(replies[0]) == pytest.approx(distribution(replies[1]), abs=0.01)


def test_a_recurrent_model_matches_plain_decoding(recurrent_model, batches):
    model, requests = recurrent_model(), [ask(clause) for clause in CLAUSES]
    for reply, expected in zip(model.decide(requests), one_at_a_time(model, requests), strict=True):
        assert np.log(distribution(reply)) == pytest.approx(np.log(expected), abs=0.01)
    assert sum(cell.position == 5 for batch in batches for cell in batch) == 1


def test_every_shared_prefix_is_decoded_once_and_logits_only_where_read(full_gguf, batches):
    model = local.LocalModel(full_gguf)
    requests = [ask(f"{clause} {question}") for question in ("Is it fair?", "Is it clear?") for clause in CLAUSES]
    model.decide(requests)

    prompts = [model.chat.prompt(request.messages) for request in requests]
    paths = [(prompt, prompt + model.chat.words(option)[:-1]) for prompt in prompts for option in OPTIONS]
    cells = [cell for batch in batches for cell in batch]
    assert len(cells) == len({tuple(path[: end + 1]) for _, path in paths for end in range(len(path))})
    read = {tuple(path[:end]) for prompt, path in paths for end in range(len(prompt), len(path) + 1)}
    assert sum(cell.wants_logits for cell in cells) == len(read)
    assert len(batches) == 1


def test_the_prefix_is_kept_for_the_next_call(full_model, batches):
    full_model.decide([ask(CLAUSES[0])])
    batches.clear()
    full_model.decide([ask(CLAUSES[2])])
    assert batches[0][0].position > 20


@pytest.mark.parametrize("recurrent", [False, True])
def test_an_answer_does_not_depend_on_its_batch(recurrent, full_gguf, recurrent_model, monkeypatch):
    """In a memory so small that sequences wait, branch and are evicted all the time."""
    monkeypatch.setattr(local, "SLOTS", 5)
    monkeypatch.setattr(local, "CAPACITY", 256)
    monkeypatch.setattr(local, "CAPACITY_STEP", 256)
    model, rng = recurrent_model() if recurrent else local.LocalModel(full_gguf), random.Random(0)
    phrases = ["fees are due", "on notice", "either party may terminate the whole of this agreement"]
    texts = [" ".join(rng.choices(phrases, k=rng.randint(1, 8))) for _ in range(20)]
    requests = [ask(text, rng.sample(OPTIONS, 3)) for text in [*texts, *texts[:3]]]
    for request, together in zip(requests, model.decide(requests), strict=True):
        assert distribution(together) == pytest.approx(distribution(model.decide([request])[0]), abs=0.03)


def test_a_prompt_too_long_fails_alone(full_model):
    long, short = full_model.decide([ask("word " * 9000), ask(CLAUSES[0])])
    assert (long.status, long.text, long.probabilities) == ("too_long", "", None)
    assert short.status == "ok"


def test_the_memory_grows_for_a_long_prompt(full_gguf, monkeypatch):
    monkeypatch.setattr(local, "CAPACITY", 256)
    monkeypatch.setattr(local, "CAPACITY_STEP", 256)
    model = local.LocalModel(full_gguf)
    assert [model.decide([ask("word " * words)])[0].status for words in (5, 400)] == ["ok", "ok"]


def test_the_model_works_after_an_interrupted_call(full_model):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    before = distribution(full_model.decide([ask(CLAUSES[0])])[0])
    with pytest.raises(KeyboardInterrupt):
        full_model.decide([ask(f"{number} {CLAUSES[1]}") for number in range(30)], interrupt)
    assert distribution(full_model.decide([ask(CLAUSES[0])])[0]) == pytest.approx(before, abs=0.03)


@pytest.mark.parametrize("options", [["Yes"], ["Yes", "Yes"], ["Yes", ""]])
def test_bad_options_are_refused(options):
    with pytest.raises(SettingError, match="two or more options"):
        ask("text", options)


@pytest.mark.parametrize("gap", ["", " "])
def test_options_are_spelt_as_the_template_spells_the_models_turns(recurrent_model, batches, gap):
    turns = "{{ '[INST] ' ~ m.content ~ ' [/INST]' if m.role == 'user' else 'GAP' ~ m.content ~ eos_token }}"
    model = recurrent_model("{% for m in messages %}" + turns.replace("GAP", gap) + "{% endfor %}")
    model.decide([Decision([Message("user", "Due?")], ["Yes sir", "Yes indeed"])])
    assert model.weights.text([cell.token for batch in batches for cell in batch]).endswith(f"[/INST]{gap}Yes")


def test_scores_that_are_not_numbers_give_no_label():
    with pytest.raises(ModelError, match="not numbers"):
        decided({"Yes": float("nan"), "No": float("nan")})
