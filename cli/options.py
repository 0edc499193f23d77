"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..schema.errors import InputError

Paths = Annotated[
    list[Path], Argument(help="Transcripts, recordings, DAIC-WOZ folders, or folders of those.")
]
Reports = Annotated[Path, Argument(help="A folder written by `preceptor review`.")]
Out = Annotated[Path, Option(help="The folder to write to.")]
Data = Annotated[Path, Option(help="A coded table, or AnnoMI's file or folder.")]
Sessions = Annotated[Path | None, Option(help="A table with session_id and what is known of each.")]
Therapist = Annotated[str | None, Option(help="The therapist's speaker label.")]
Manual = Annotated[str | None, Option(help="mi, cbt, or the clinic's own manual as a file.")]
Writer = Annotated[str, Option(help="auto, none, vllm, transformers, or URLs joined by commas.")]
Model = Annotated[str | None, Option(help="A Hub id, a folder, or 'small' for the demonstration.")]
Adapter = Annotated[Path | None, Option(help="A folder written by `finetune qlora`.")]
AllowRemote = Annotated[
    bool, Option("--allow-remote", help="Allow an HTTPS writer that is not on this machine.")
]
Specialists = Annotated[
    list[Path] | None, Option("--specialist", help="A folder written by `finetune specialist`.")
]
ClientFace = Annotated[str | None, Option(help="The client's face, where two are in view.")]
By = Annotated[list[str] | None, Option(help="A column to break the results down by.")]
Unpunctuated = Annotated[
    bool, Option("--unpunctuated", help="In lower case without punctuation, as recognised speech.")
]


def check_exist(paths: list[Path]) -> None:
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]}: No such file or directory. Check the path.")
