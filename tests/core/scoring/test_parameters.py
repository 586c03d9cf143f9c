from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfc_cli.core.errors import InputError
from nfc_cli.core.scoring.parameters import STANDARD_SETS, Parameters, apply_lines, load_parameters

TEXT = "\n".join(STANDARD_SETS["nk"]) + "\n"


def load(tmp_path, content):
    path = tmp_path / "my.prm"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_parameters(path)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " \t\n\n"),
        TEXT.replace(" ", "\t"),
        TEXT.rstrip(),
        b"## r\xe9glages\n  # indented\n" + TEXT.encode(),
        TEXT.replace("CUTOFF_LEN 40", "CUTOFF_LEN 40  # words"),
    ],
)
def test_a_file_saved_any_way_gives_the_same_settings_and_name(tmp_path, content):
    saved = load(tmp_path, content)
    assert saved == load(tmp_path, TEXT)
    assert replace(saved, name="nk") == load_parameters("nk")


def test_other_settings_give_another_name(tmp_path):
    assert load(tmp_path, TEXT).name != load(tmp_path, TEXT + "LABELED 0").name


def test_a_hash_sign_can_be_a_label(tmp_path):
    assert load(tmp_path, "DELETE_LABEL #").deleted_labels == ("#",)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("LABELLED 1", "unknown key 'LABELLED'"),
        ("  LABELED 1", "indented"),
        ("EQ_LABEL A", "two values"),
        ("DELETE_LABEL TOP # the root", "one value"),
        ("CUTOFF_LEN forty", "whole number"),
        ("DELETE_LABEL ", "no value"),
    ],
)
def test_a_bad_line_is_located(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"my\.prm:2: .*{cause}"):
        load(tmp_path, f"DEBUG 0\n{line}\n")


def test_an_unknown_name_lists_the_sets():
    with pytest.raises(InputError, match="collins, new, nk, spmrl"):
        load_parameters("colins")


def test_ignored_labels_may_be_listed_with_commas():
    assert load_parameters("nk", ["X,NML", "X"]).ignored_labels == ("NML", "X")


@given(
    st.lists(st.lists(st.sampled_from(["EQ_WORD", "LABELED", "QUOTE_LABEL", "1", "²", "#", "", "\0"])).map(" ".join))
)
def test_any_lines_give_settings_or_a_located_error(lines):
    try:
        assert isinstance(hash(apply_lines(Parameters(), lines, "f")), int)
    except InputError as error:
        assert 1 <= error.line <= len(lines)
