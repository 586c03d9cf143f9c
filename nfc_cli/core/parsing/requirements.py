"""Whether a model can give what is asked of it, and which models could."""

from collections.abc import Callable

from nfc_cli.core.errors import ModelError
from nfc_cli.core.files import PathName
from nfc_cli.core.languages import language_name
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.folder import Model, bundled_models
from nfc_cli.core.parsing.heads import Heads, is_multilingual
from nfc_cli.core.parsing.options import CLASSIC, ParseOptions
from nfc_cli.core.text.tokens import SCHEMES


def require_support(heads: Heads, options: ParseOptions) -> None:
    model, name = heads.model, heads.name
    if options.k_best or options.confidence:
        require_constituents(model, name, heads.language)
    if options.dependencies and not heads.dependencies:
        ways = _ways(lambda config: config.dependencies, "give it one with `nfc train` on CoNLL-U and --init")
        raise ModelError(f"this model has no dependency head; {ways}", name)
    if options.functions and not model.config.functions:
        _refuse_projected(model, name, heads.language, "have no function tags")
        ways = _ways(lambda config: config.functions, "train one on trees that have them")
        raise ModelError(f"this model has no function tags; {ways}", name)
    require_style(options.style, model.config, name)


def require_tokeniser(heads: Heads, is_file: bool) -> None:
    config = heads.model.config
    if not (config.segmenter or config.tokeniser in SCHEMES or heads.segmenting_partner):
        advice = "it needs --input tokens" if is_file else "give it a list of words"
        raise ModelError(f"this model cannot split raw text into words; {advice}", heads.name)


def require_style(style: str, config: ModelConfig, name: PathName) -> None:
    if style == CLASSIC and not {"NN", "VBZ"}.issubset(config.tags):
        raise ModelError("the classic style is for English models with Penn Treebank tags", name)


def require_constituents(model: Model, name: PathName, language: str | None = None) -> None:
    """Require a head that scores phrases. `name` is what the user called the model."""
    if not model.config.labels:
        _refuse_projected(model, name, language, "have no scores, and take no brackets")
        ways = _ways(lambda config: config.labels, "train one on trees")
        raise ModelError(f"this model has only dependencies, and this needs phrases; {ways}", name)


def _refuse_projected(model: Model, name: PathName, language: str | None, lack: str) -> None:
    if is_multilingual(model) and language:
        problem = f"the phrases of {language_name(language)} are projected from dependencies, so they {lack}"
        raise ModelError(f"{problem}; leave that option out", name)


def _ways(has_it: Callable[[ModelConfig], object], otherwise: str) -> str:
    others = " or ".join(name for name, model in bundled_models().items() if has_it(model.config))
    return f"use {others}, or {otherwise}" if others else otherwise
