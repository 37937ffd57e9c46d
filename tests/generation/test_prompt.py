import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.forms import form_token
from titlesmith.generation.prompt import Prompter
from titlesmith.training.settings import GENERATOR_PRESETS

SOIL = "Soil health matters to farmers everywhere. " * 150


@pytest.fixture(scope="module")
def prompters(titler):
    tokenizer = titler.generator.prompter.tokenizer
    return {name: Prompter(tokenizer, preset.text_format) for name, preset in GENERATOR_PRESETS.items()}


def fed(prompter, parts, domain=()):
    return prompter.tokenizer.decode(prompter.source(parts, domain).ids)


def test_each_preset_has_its_input_format(prompters):
    assert {name: fed(each, ["Flows are models."], ["math.AT", "math.CT"]) for name, each in prompters.items()} == {
        "default": "title @math.AT @math.CT: Flows are models.",
        "callegari": "Flows are models.",
        "waheed": "summarize: Flows are models. @domain: math.AT math.CT",
    }


@pytest.mark.parametrize("preset", ["default", "waheed"])
def test_the_tag_survives_truncation(prompters, preset):
    source = prompters[preset].source([SOIL], ["q-bio.PE"])
    assert len(source.ids) == 512
    assert "q-bio.PE" in fed(prompters[preset], [SOIL], ["q-bio.PE"])
    assert SOIL.strip().endswith(source.unread) and source.unread


def test_sections_share_the_window(prompters):
    text = fed(prompters["default"], [SOIL, "Rivers flood in spring. " * 150, "We conclude briefly."])
    assert text.count("Soil") > 20 and text.count("Rivers") > 20
    assert text.endswith("We conclude briefly.")


@given(text=st.text() | st.just("</s> <unk> <extra_id_0>"))
def test_no_text_is_unknown_to_the_model_or_ends_its_input(prompters, text):
    prompter = prompters["default"]
    special = {prompter.tokenizer.token_to_id(token) for token in ("<unk>", "</s>", "<extra_id_0>")}
    assert not special & set(prompter.source([text]).ids[:-1])


def test_a_target_names_its_form_and_is_cased_as_the_abstract(prompters):
    prompter = prompters["default"]
    target = prompter.target("Moth: Fast Sorting on Linux GPUs", "We present Moth for fast sorting on Linux.")
    assert prompter.title(target) == ("name", "Moth: fast sorting on Linux GPUs")


@pytest.mark.parametrize(
    ("title", "form"),
    [
        ("Knots and their companions", "short"),
        ("A lower bound for the crossing number of satellite knots in lens spaces", "long"),
        ("Sorting on small devices: a survey", "topic"),
        ("Strain enhances superconductivity", "statement"),
        ("Films that are bent", "short"),
        ("Dark matter halos", "short"),
        ("Does rain move prices?", "question"),
    ],
)
def test_forms(title, form):
    assert form_token(title) == form
