"""The `nfc` command: the one place where errors become messages and exit codes."""

import errno
import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from nfc_cli.commands.output import EXIT_STATUS
from nfc_cli.commands.stderr import warn
from nfc_cli.core.errors import ArgumentError, NfcError
from nfc_cli.core.guard import guarded_run
from nfc_cli.core.machine import OBJECTS_BETWEEN_COLLECTIONS
from nfc_cli.core.version import VERSION
from nfc_cli.reports.tables import printable_lines

COMMANDS = (
    *("parse", "measure", "compare", "train", "score", "evalb", "patterns", "consistency"),
    *("rules", "check", "typology", "trees", "deps", "model", "serve"),
)
INTERRUPTED = 130


class CommandContext(click.Context):
    """Turns an ArgumentError into a usage error that names the command's own flags."""

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> Any:
        suppressed = super().__exit__(kind, error, traceback)
        if isinstance(error, ArgumentError):
            raise click.UsageError(printable_lines(error.worded(self._flag)), self) from None
        return suppressed

    def _flag(self, keyword: str, value: str | None) -> str:
        parameter = next((each for each in self.command.params if each.name == keyword), None)
        if isinstance(parameter, click.Argument):
            return parameter.human_readable_name
        flag = max(parameter.opts, key=len) if parameter else f"--{keyword.replace('_', '-')}"
        return flag if value in (None, "True", "False") else f"{flag} {value}".replace("'", "").replace('"', "")


def _with_command_context(command: click.Command) -> click.Command:
    command.context_class = CommandContext
    for subcommand in getattr(command, "commands", {}).values():
        _with_command_context(subcommand)
    return command


class LazyGroup(click.Group):
    """Imports a subcommand only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return _with_command_context(getattr(import_module(f"nfc_cli.commands.{cmd_name}"), cmd_name))

    def invoke(self, ctx: click.Context) -> None:
        try:
            with guarded_run() as guard:
                guard.add_stdout()
                super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except (NfcError, OSError) as error:
            if message := _failure(error):
                warn(message)
                ctx.exit(1)
        finally:
            _discard_output()
        if status := ctx.meta.get(EXIT_STATUS):
            ctx.exit(status)


def _failure(error: BaseException | None) -> str | None:
    """The message for an error. A closed pipe gives none, unless it came while a real failure was being handled."""
    if isinstance(error, NfcError):
        return "\n".join([str(error), *getattr(error, "__notes__", ())])
    if not isinstance(error, OSError):
        return None
    if _is_closed_pipe(error):
        return _failure(error.__context__)
    return f"{error.filename or 'nfc'}: {error.strerror or error}"


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as EINVAL. It does so for a bad name too, but then gives the name."""
    is_windows_pipe = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_windows_pipe


def _discard_output() -> None:
    """Keep Python from failing again when it flushes stdout and stderr on the way out."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100},
    epilog="\b\nExamples:\n  echo 'Owls hunt mice.' | nfc parse\n  nfc rules --lang fr --target agreement",
)
@click.version_option(VERSION, prog_name="nfc")
def nfc() -> None:
    """A toolkit for syntax: parse text, train and score parsers, and mine treebanks for patterns and rules."""


def _exit_on_signal(number: int, _frame: object) -> None:
    """Leave as Ctrl-C does, so that partial files are cleared away and workers are stopped."""
    signal.signal(number, signal.SIG_DFL)  # a second one ends it at once
    raise SystemExit(128 + number)


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup has it ignored
            signal.signal(number, _exit_on_signal)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        nfc(prog_name="nfc")
    finally:
        gc.freeze()  # or Python would search everything for garbage on the way out
