"""`preceptor finetune ...`"""

import typer

from . import finetune_qlora, finetune_specialist

app = typer.Typer()
app.command("qlora")(finetune_qlora.qlora)
app.command("export")(finetune_qlora.export)
app.command("alpaca")(finetune_qlora.alpaca)
app.command("specialist")(finetune_specialist.command)
