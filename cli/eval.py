"""`preceptor eval ...`"""

import typer

from . import eval_fidelity, eval_reports

app = typer.Typer()
app.command("fidelity")(eval_fidelity.command)
app.command("reports")(eval_reports.command)
