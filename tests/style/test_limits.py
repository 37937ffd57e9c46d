import pytest

from titlesmith import TitlesmithError
from titlesmith.style import PRESETS, Limits


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_config_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "rules.toml"
    text = 'preset = "Callegari"\r\nMax-Words = 12\r\nskip_rules = "Suboptimal nouns"\r\nallow = ["São Paulo"]\r\n'
    path.write_bytes(text.encode(encoding))
    expected = Limits(max_words=12, skip_rules=("suboptimal_nouns",), ban_hyphens=True, allow=("São Paulo",))
    assert Limits.from_file(path) == expected


def test_an_empty_file_is_the_default(tmp_path):
    (tmp_path / "rules.toml").touch()
    assert Limits.from_file(tmp_path / "rules.toml") == PRESETS["default"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 2", "format version 2"),
        ("max_word = 3", "no setting 'max_word'.*max_words"),
        ('max_words = "ten"', "whole number"),
        ("min_words = 20", "more than max_words"),
        ('skip_rules = ["grammar"]', "no rule 'grammar'.*geography"),
        ("allow = [1]", "list of words"),
        ('ban_hyphens = "no"', "true or false"),
        ('preset = "strict"', "no preset"),
        ("max_words: 12", "not valid TOML"),
    ],
)
def test_a_bad_config_file_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(TitlesmithError, match=f"rules.toml.*{cause}"):
        Limits.from_file(tmp_path / "rules.toml")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TitlesmithError, match=r"absent\.toml"):
        Limits.from_file(tmp_path / "absent.toml")
