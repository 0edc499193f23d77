"""`preceptor eval ...`"""

import typer

app = typer.Typer()
