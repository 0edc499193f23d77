"""`preceptor prompt`"""

import sys
from typing import Annotated, Literal

from typer import Exit, Option

from . import options


def command(
    paths: options.Paths,
    task: Annotated[Literal["code", "report", "both"], Option(help="Which prompts.")] = "both",
    model: options.Model = None,
    adapter: options.Adapter = None,
    sessions: options.Sessions = None,
    therapist: options.Therapist = None,
    manual: options.Manual = None,
    specialist: options.Specialists = None,
    client_face: options.ClientFace = None,
) -> None:
    """Show what the language model would read.

    With --model or --adapter, it is cut into that model's windows, inside its chat template.
    """
    from ..review.preview import PromptPreview, analysed
    from ..schema.settings import ReviewSettings
    from ..serving.models import choose_model

    settings = ReviewSettings(
        writer="transformers" if model or adapter else "none",
        model=model,
        adapter=adapter,
        therapist=therapist,
        manual=manual,
        specialists=specialist or [],
        client_face=client_face,
    )
    preview, status = PromptPreview(choose_model(settings)), 0
    tasks = {"code": [preview.code], "report": [preview.report]}
    for report in analysed(paths, sessions, settings):
        if report.failure:
            print(f"error: {report.failure}", file=sys.stderr)
            status = 1
            continue
        for prompts in tasks.get(task, [preview.code, preview.report]):
            for title, text in prompts(report):
                print(f"=== {report.session_id}: {title} ===\n{text}\n")
    raise Exit(status)
