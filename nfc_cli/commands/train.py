"""`nfc train`"""

import os
from pathlib import Path
from typing import Any

import click

from nfc_cli.commands.options import Treebanks, examples, note, treebank_arguments, usable_cores
from nfc_cli.commands.progress import progress_bar
from nfc_cli.commands.report_options import ngram_sizes
from nfc_cli.core.errors import InputError, NfcError, require_extra
from nfc_cli.core.files import read_lines
from nfc_cli.core.model.folder import CHECKPOINT, CONFIG
from nfc_cli.core.training.recipe import Recipe, read_recipe
from nfc_cli.core.trees.tree import Tree

_DEFAULTS = Recipe()


def _setting(flag: str, kind: Any, text: str, **more: Any) -> Any:
    """A flag that overrides the recipe only if it is given."""
    default = getattr(_DEFAULTS, flag.removeprefix("--").replace("-", "_"))
    shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
    return click.option(flag, type=kind, help=text if default is None else f"{text}  [default: {shown}]", **more)


@click.command(
    epilog=examples(
        "nfc train train.trees --dev dev.trees -o my-model",
        "nfc train new-domain.trees --dev dev.trees --init en -o adapted",
    )
)
@treebank_arguments
@click.option("--dev", required=True, multiple=True, type=click.Path(), help="Trees that choose the best model.")
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="Model folder.")
@click.option("--config", type=click.Path(), help="A TOML recipe. Flags override it.")
@_setting("--encoder", str, "A BERT, RoBERTa, XLM-R or ModernBERT encoder.", metavar="HUB_ID|DIR")
@_setting("--init", str, "Go on from this nfc model, such as `en`, in place of an encoder.", metavar="MODEL")
@_setting("--teacher", str, "Distil this nfc model into the new one.", metavar="MODEL")
@click.option("--unlabelled", multiple=True, type=click.Path(), help="Sentences, one a line, for the teacher to parse.")
@_setting("--language", str, "Language code; en and fr have tokenisers.  [default: told from the tags]", metavar="CODE")
@_setting("--ngram", ngram_sizes, "Pattern sizes, such as 3 or 2,3.", metavar="N[,N]")
@_setting("--min-count", click.IntRange(1), "Keep patterns seen this often.")
@_setting("--pattern-weight", click.FloatRange(0), "Weight of the pattern loss; 0 turns it off.")
@_setting("--consistency-weight", click.FloatRange(0), "Weight of the consistency loss; 0 turns it off.")
@_setting("--epochs", click.IntRange(1), "Passes over the trees.")
@_setting("--seed", click.IntRange(0), "Random seed.")
@click.option("--max-minutes", type=click.FloatRange(0), help="Stop after this long, with a usable model.")
@click.option("--device", type=click.Choice(["cpu", "cuda", "mps"]), help="[default: the best one present]")
@click.option("--threads", type=click.IntRange(1), help="CPU threads.  [default: $OMP_NUM_THREADS, or half the cores]")
@click.option("--resume", is_flag=True, help="Go on from the folder's checkpoint.")
@click.option("--overwrite", is_flag=True, help="Replace the model in the folder.")
def train(
    treebanks: Treebanks,
    dev: tuple[str, ...],
    output: Path,
    config: str | None,
    unlabelled: tuple[str, ...],
    max_minutes: float | None,
    device: str | None,
    threads: int | None,
    resume: bool,
    overwrite: bool,
    **flags: Any,
) -> None:
    """Train a parser on bracketed trees."""
    require_extra("train", "nfc train")
    if resume and overwrite:
        raise click.UsageError("--resume and --overwrite exclude each other")
    if flags["encoder"] and flags["init"]:
        raise click.UsageError("--encoder and --init exclude each other: a model has its own encoder")
    recipe = read_recipe(config) if config else {}
    if flags["encoder"]:
        recipe.pop("init", None)  # or it would win over the flag
    settings = recipe | {name: flag for name, flag in flags.items() if flag is not None}
    _check_output(output, resume, overwrite)
    dev_treebanks = Treebanks(dev, treebanks.encoding, treebanks.skip_invalid)
    trees, dev_trees = _some_trees(treebanks), _some_trees(dev_treebanks)
    lines = [line for file in unlabelled for line in read_lines(file, treebanks.encoding) if line.strip()]
    files = {"train": treebanks.paths or ("-",), "dev": dev, "unlabelled": unlabelled}
    _set_threads(threads)

    from nfc_cli.core.training.corpus import Corpus
    from nfc_cli.core.training.observer import Observer
    from nfc_cli.core.training.run import RunOptions, train_model

    corpus = Corpus(trees, dev_trees, lines, {part: [Path(file).name for file in files[part]] for part in files})
    with progress_bar("training") as progress:
        train_model(corpus, settings, RunOptions(output, resume, max_minutes, device), Observer(progress, note))


def _check_output(folder: Path, resume: bool, overwrite: bool) -> None:
    has_checkpoint = (folder / CHECKPOINT).exists()
    if overwrite or (resume and has_checkpoint):
        return
    if has_checkpoint:
        raise NfcError("the folder holds a run; add --resume to go on with it, or --overwrite to replace it", folder)
    if (folder / CONFIG).exists():
        advice = "train it further with --init and another -o, or replace it with --overwrite"
        raise NfcError(f"the folder holds a model and no checkpoint to --resume; {advice}", folder)


def _some_trees(treebanks: Treebanks) -> list[Tree]:
    trees = list(treebanks.clean_trees())
    if not trees:
        raise InputError("there are no trees; give a bracketed treebank", (*treebanks.paths, "-")[0])
    return trees


def _set_threads(threads: int | None) -> None:
    """OpenMP reads these when torch loads. Threads that spin while they wait make a busy machine crawl."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if threads or "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = str(threads or max(1, usable_cores() // 2))
