import pytest

from pytest_erbench.errors import ErbenchError
from pytest_erbench.models.providers import pytest_erbench_providers
from pytest_erbench.models.spec import function_model, parse_models


def parse(specs, *options, base_url=None):
    return parse_models(specs, options, base_url, pytest_erbench_providers())


@pytest.mark.parametrize(
    ("text", "label", "provider", "name"),
    [
        ("gpt-4.1", "gpt-4.1", "openai", "gpt-4.1"),
        ("llama3:8b", "llama3:8b", "openai", "llama3:8b"),
        ("openai:local:x", "openai:local:x", "openai", "local:x"),
        ("local", "local", "openai", "local"),
        ("v1.2:a/b=python:app:ask", "v1.2:a/b", "python", "app:ask"),
        ("local:runs/step=100", "local:runs/step=100", "local", "runs/step=100"),
        ("new=local:runs/step=100", "new", "local", "runs/step=100"),
    ],
)
def test_a_spec_names_label_provider_and_model(text, label, provider, name):
    [model] = parse([text])
    assert (model.label, model.provider, model.name) == (label, provider, name)


def test_an_option_with_a_label_beats_one_without_in_any_order():
    specs = ["gpt-4", "gpt-4.1", "local:a/b=1"]
    options = ["gpt-4.1.temperature=1", "temperature=0.5", "local:a/b=1.max-tokens=9"]
    models = parse(specs, *options)
    assert [m.options.temperature for m in models] == [0.5, 1, 0.5]
    assert [m.options.max_tokens for m in models] == [None, None, 9]


def test_a_value_may_hold_dots_and_equals_signs():
    [model] = parse(["m"], 'extra_body={"stop": "a.b=c"}', "m.revision=v1.2=final")
    assert (model.options.extra_body, model.options.revision) == ({"stop": "a.b=c"}, "v1.2=final")


def test_the_base_url_comes_from_the_option_then_the_flag_then_the_environment(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1/env")
    own, other = parse(["a", "b"], "a.base_url=http://127.0.0.1/a", base_url="http://127.0.0.1/f")
    urls = [model.options.base_url for model in (own, other, *parse(["c"]))]
    assert urls == ["http://127.0.0.1/a", "http://127.0.0.1/f", "http://127.0.0.1/env"]


def test_a_function_model_passes_over_the_options_of_its_siblings():
    model = function_model("app-a", str, ["app-a.revision=1", "app-b.revision=2"])
    assert model.options.revision == "1"


@pytest.mark.parametrize(
    ("specs", "option", "message"),
    [
        (["m", "m"], "retries=1", "two models are labelled 'm'"),
        (["a="], "retries=1", "expected"),
        (["local:"], "retries=1", "expected"),
        (["m"], "temprature=1", "Did you mean 'temperature'"),
        (["old"], "olds.temperature=1", "Did you mean 'old'"),
        (["m"], "temperature", "KEY=VALUE"),
        (["m"], "temperature=nan", "must be a number"),
        (["m"], "max_tokens=0", "1 or more"),
        (["m"], "timeout=-1", "above 0"),
        (["m"], "input_price=$1", "plain number"),
        (["m"], "cache=maybe", "true or false"),
        (["m"], "extra_body=[1]", "JSON object"),
        (["m"], 'extra_body={"stream": true}', "without model"),
        (["m"], "base_url=localhost:8000", "http or https"),
    ],
)
def test_bad_input_names_its_fix(specs, option, message):
    with pytest.raises(ErbenchError, match=message):
        parse(specs, option)


@pytest.mark.parametrize(
    ("spec", "option"),
    [
        ("m", "api_key=hunter-22"),
        ("m", "api_key_env=hunter-22"),
        ("m", "hunter-22"),
        ("m", "base_url=ftp://me:hunter-22@127.0.0.1"),
        ("m", "base_url=http://me:hunter-22"),
        ("http://me:hunter-22@127.0.0.1", "retries=1"),
    ],
)
def test_a_misplaced_secret_is_not_repeated(spec, option):
    with pytest.raises(ErbenchError) as raised:
        parse([spec], option)
    assert "hunter" not in str(raised.value)
