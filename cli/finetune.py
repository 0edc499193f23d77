"""`preceptor finetune ...`"""

import typer

app = typer.Typer()
