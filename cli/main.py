"""The dispatcher. It imports only the module of the command that was asked for."""

import importlib
import sys
from typing import Annotated

import typer

from ..schema.errors import safe_cause

# Each module has a function `command`, or a Typer `app` of sub-commands.
COMMANDS = {
    "review": "Write a report for each session, and the queue.",
    "finetune": "Train the writer (qlora) or a specialist.",
    "eval": "Measure techniques, risk, fidelity or reports against labels.",
    "serve": "Start vLLM as a server, with the adapter.",
    "features": "Export voice and face features, one row for each utterance.",
    "prompt": "Show exactly what the language model would read.",
    "outcomes": "Predict an outcome from a folder of reports.",
    "dynamics": "Describe emotions within and across sessions.",
    "clinic": "Run the supervisors' workspace over an encrypted store.",
    "download": "Fetch public corpora from their authors' repositories.",
    "doctor": "Say what will run on this machine.",
}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"preceptor {version('preceptor')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A supervision report on every therapy session, with the urgent ones first."""


def build_app(chosen: str | None) -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, summary in COMMANDS.items():
        module = importlib.import_module(f".{name}", __package__) if name == chosen else None
        if group := getattr(module, "app", None):
            app.add_typer(group, name=name, help=summary, no_args_is_help=True)
        else:
            app.command(name, short_help=summary)(module.command if module else lambda: None)
    return app


def main() -> None:
    try:
        build_app(next((word for word in sys.argv[1:] if word in COMMANDS), None))(
            prog_name="preceptor"
        )
    except Exception as error:  # A traceback could hold a client's words.
        if sys.flags.dev_mode:
            raise
        print(f"error: {safe_cause(error)}", file=sys.stderr)
        sys.exit(1)
