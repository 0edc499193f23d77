"""`preceptor serve`"""

import shlex
from typing import Annotated

from typer import Argument, Option

from ..schema.settings import WriterSettings
from ..serving.models import choose_model
from ..serving.vllm_settings import become_server, server_command
from . import options


def command(
    vllm_flags: Annotated[
        list[str] | None, Argument(help="After --, any further flags of `vllm serve`.")
    ] = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    host: Annotated[str, Option(help="Any other needs a key and a certificate.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 8000,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print the command.")] = False,
) -> None:
    """Start vLLM for `preceptor review --writer http://HOST:PORT`."""
    writer = "transformers" if dry_run else "vllm"  # Printing the command needs no vLLM.
    choice = choose_model(WriterSettings(writer=writer, model=model, adapter=adapter))
    assert choice
    arguments = server_command(choice, host, port, vllm_flags or [])
    print(shlex.join(arguments), flush=True)
    if not dry_run:
        become_server(arguments)
