"""`preceptor eval ...`"""

import typer

from . import eval_fidelity

app = typer.Typer()
app.command("fidelity")(eval_fidelity.command)
