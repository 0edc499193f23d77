"""`preceptor finetune ...`"""

import typer

from . import finetune_specialist

app = typer.Typer()
app.command("specialist")(finetune_specialist.command)
