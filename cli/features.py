"""`preceptor features`"""

import sys

from typer import Exit

from . import options


def command(
    paths: options.Paths,
    out: options.Out,
    sessions: options.Sessions = None,
    therapist: options.Therapist = None,
    client_face: options.ClientFace = None,
) -> None:
    """Write features.csv and features.parquet: each turn with its codes, voice and face."""
    from rich.console import Console

    from ..ingest.media.progress import reporting_to
    from ..review.features import export_features
    from ..schema.settings import ReviewSettings

    settings = ReviewSettings(writer="none", therapist=therapist, client_face=client_face)
    with (
        Console(stderr=True).status("Reading") as status,
        reporting_to(lambda stage, done, total: status.update(f"{stage} {done}/{total}")),
    ):
        export = export_features(paths, out, sessions, settings)
    for line in (*export.notices, *(f"error: {failure}" for failure in export.failures)):
        print(line, file=sys.stderr)
    written = " and ".join(map(str, export.files)) or "nothing was written"
    print(f"{export.turns} turns, {export.measured} with voice or face features: {written}")
    raise Exit(1 if export.failures else 0)
