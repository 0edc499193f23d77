"""`preceptor doctor`"""

from typing import Annotated

from typer import Option


def command(
    download: Annotated[
        list[str] | None, Option(help="Fetch a model first: a name from the list, or a Hub id.")
    ] = None,
) -> None:
    """Report the GPU, the extras and the models, and say what will run here."""
    from ..review import doctor

    doctor.download(download or ())
    for check in doctor.checks():
        print(f"{'yes' if check.ready else 'no':4}{check.name:18}{check.detail}")
