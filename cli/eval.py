"""`preceptor eval ...`"""

import typer

from . import eval_fidelity, eval_paper, eval_reports, eval_risk, eval_techniques

app = typer.Typer()
app.command("techniques")(eval_techniques.command)
app.command("risk")(eval_risk.command)
app.command("fidelity")(eval_fidelity.command)
app.command("reports")(eval_reports.command)
app.command("paper")(eval_paper.command)
