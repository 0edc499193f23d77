"""`preceptor finetune qlora`, `export` and `alpaca`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..schema.errors import SettingsError
from . import options

ConfigName = Annotated[
    str, Argument(metavar="[CONFIG]", help="t4, paper, cpu, demo or a YAML file.")
]
Data = Annotated[
    list[Path],
    Option(help="AnnoMI, a coded table, Alpaca JSONL or unlabelled sessions. May be repeated."),
]
Teacher = Annotated[str | None, Option(help="The URL of a model that writes report targets.")]


def qlora(
    data: Data,
    out: options.Out,
    config: ConfigName = "t4",
    model: Annotated[str | None, Option(help="The base: a Hub id, a folder, or 'small'.")] = None,
    max_steps: Annotated[int | None, Option(help="Train this long, instead of by epochs.")] = None,
    max_hours: Annotated[float | None, Option(help="Then save and stop; --resume goes on.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what it would take.")] = False,
    sessions: options.Sessions = None,
    therapist: options.Therapist = None,
    teacher: Teacher = None,
    allow_remote: options.AllowRemote = False,
    seed: int | None = None,
) -> None:
    """Train the language model's adapter, for coding turns and for writing reports."""
    from ..finetune.qlora.config import load_config

    settings = load_config(
        config,
        model=model,
        max_steps=max_steps,
        max_hours=max_hours,
        therapist=therapist,
        teacher=teacher,
        allow_remote=allow_remote or None,
        seed=seed,
    )
    options.check_exist(data)
    from ..finetune.qlora import run

    if dry_run:
        plan = run.dry_run(data, settings, sessions)
        print(*plan.lines(), sep="\n")
        if plan.advice:
            raise SettingsError(plan.advice)
        return
    outcome = run.finetune_qlora(data, out, settings, sessions, resume)
    if outcome.is_main_process:
        if outcome.step < outcome.steps:
            print(f"Time is up at step {outcome.step} of {outcome.steps}. Add --resume to go on.")
        print(f"Adapter of step {outcome.best['step'] if outcome.best else outcome.step}: {out}")


def export(
    adapter: Annotated[Path, Argument(help="A folder written by `finetune qlora`.")],
    out: options.Out,
    merge: Annotated[
        bool, Option("--merge", help="Write one 16-bit model, for other tools, instead.")
    ] = False,
) -> None:
    """Write the adapter with its base, quantised as in training, for vLLM on a T4."""
    from ..finetune.qlora.export import export_merged, export_served

    if merge:
        export_merged(adapter, out)
        print(f"Merged model: {out}")
    else:
        base = export_served(adapter, out)
        print(f"Serve it with: preceptor serve --model {base} --adapter {out}")


def alpaca(
    data: Data,
    out: options.Out,
    config: ConfigName = "t4",
    sessions: options.Sessions = None,
    therapist: options.Therapist = None,
    teacher: Teacher = None,
    allow_remote: options.AllowRemote = False,
) -> None:
    """Write the report task's examples as Alpaca JSONL, for another trainer."""
    from ..finetune.qlora.alpaca import export_alpaca
    from ..finetune.qlora.config import load_config

    settings = load_config(
        config, therapist=therapist, teacher=teacher, allow_remote=allow_remote or None
    )
    material = export_alpaca(data, out, settings, sessions)
    print(*material.notices, sep="\n", end="\n" if material.notices else "")
    counts = len(material.train.exchanges), len(material.validation.exchanges)
    print(f"{counts[0]} training and {counts[1]} validation records: {out}")
