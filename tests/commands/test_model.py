import json
import shutil
from pathlib import Path

import pytest

from nfc_cli import read_trees, score

STORED = Path(__file__).parents[1] / "data/format-1"


def test_info_describes_the_bundled_model(nfc):
    report = nfc("model", "info").stdout
    assert "CC BY" in report and max(map(len, report.splitlines())) <= 80
    assert "sentences that a teacher parsed" in report
    info = json.loads(nfc("model", "info", "--format", "json").stdout)
    assert info["bytes"] < 40_000_000
    assert {"NML", "S", "NP"} <= set(info["labels"])
    assert {"HYPH", "``", "''", "-LRB-", "-RRB-"} <= set(info["tags"])
    assert not {"CODE", "SU", '"', "-LSB-"} & {*info["tags"], *info["labels"]}


def test_info_follows_the_environment_and_has_a_tsv_form(nfc):
    rows = nfc("model", "info", "--format", "tsv", env={"NFC_MODEL": str(STORED / "model")}).stdout.splitlines()
    assert rows[0] == "field\tvalue" and "encoder\ttiny-encoder, 2 layers" in rows


def test_info_accepts_notes_in_the_owners_own_form(nfc, tmp_path):
    config = shutil.copytree(STORED / "model", tmp_path / "model") / "config.json"
    assert "trained on" in nfc("model", "info", config.parent).stdout
    about = {"data": "our own trees", "dev": 91.5, "parent": "en", "licence": ["MIT"]}
    config.write_text(json.dumps(json.loads(config.read_text()) | {"about": about}))
    report = nfc("model", "info", config.parent).stdout
    assert "MIT" in report and "trained on" not in report


def test_an_unknown_model_lists_the_choices(nfc):
    assert nfc("model", "info", "xx", status=1).stderr.startswith("xx: no such model")


def test_a_compact_copy_gives_the_same_trees_and_never_replaces_a_model_unasked(nfc, tmp_path):
    nfc("model", "compact", STORED / "model", "-o", tmp_path)
    assert nfc("parse", "--model", tmp_path, STORED / "sentences.txt").stdout == (STORED / "expected.trees").read_text()
    assert "--overwrite" in nfc("model", "compact", "en", "-o", tmp_path, status=1).stderr


def test_a_compact_copy_takes_the_licences_but_follows_no_link_and_replaces_no_card(nfc, tmp_path):
    source, copy = shutil.copytree(STORED / "model", tmp_path / "model"), tmp_path / "copy"
    for name in ("LICENSE.txt", "MODEL_CARD.md", "diary.txt"):
        (source / name).write_text(name)
    (source / "LICENSE-link").symlink_to(source / "diary.txt")
    assert "LICENSE-link: not copied" in nfc("model", "compact", source, "-o", copy).stderr
    assert [(copy / name).read_text() for name in ("LICENSE.txt", "MODEL_CARD.md")] == ["LICENSE.txt", "MODEL_CARD.md"]
    assert not (copy / "diary.txt").exists() and not (copy / "LICENSE-link").exists()
    (copy / "MODEL_CARD.md").write_text("edited")
    notes = nfc("model", "compact", source, "-o", copy, "--overwrite").stderr
    assert "MODEL_CARD.md: left as it is" in notes and "LICENSE.txt" not in notes
    assert (copy / "MODEL_CARD.md").read_text() == "edited"


@pytest.mark.parametrize("name", ["en", "en-fast"])
def test_a_bundled_model_parses_the_samples_well_with_no_home_and_no_network(nfc, sample_data, tmp_path, name):
    bare = {"HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    nfc("parse", "--model", name, sample_data / "sents.txt", "-o", tmp_path / "parsed.trees", env=bare)
    assert score(read_trees(sample_data / "ptb.trees"), tmp_path / "parsed.trees", strict=True).f1 > 88


@pytest.mark.parametrize("name", ["en", "en-fast"])
def test_a_bundled_model_knows_commands_gerunds_and_parentheses(nfc, name):
    text = "Ship within three days.\nIs feeding ducks allowed here?\nThe kiln (a brick oven) cooled overnight.\n"
    command, question, aside = nfc("parse", "--model", name, stdin=text).stdout.splitlines()
    assert command.startswith("(TOP (S (VP (VB Ship) (PP ")
    assert "(S (VP (VBG feeding) (NP (NNS ducks))))" in question
    assert "(PRN (-LRB- -LRB-) (NP (DT a) (NN brick) (NN oven)) (-RRB- -RRB-))) (VP " in aside


def test_the_list_has_every_model_with_its_download_and_scores(nfc):
    rows = {row["name"]: row for row in json.loads(nfc("model", "list", "--format", "json").stdout)}
    assert (rows["en"]["download_mb"], rows["en"]["ready"]) == (0, "yes")
    assert (rows["en-fast"]["download_mb"], rows["en-fast"]["ready"]) == (0, "yes")
    assert rows["en-fast"]["size_mb"] < 25
    assert (rows["en-large"]["download_mb"], rows["en-large"]["ready"]) == (500, "no")
    assert rows["fr"]["licence"] == "LGPL-LR" and rows["en-large"]["dev_f1"] > rows["en"]["dev_f1"]
