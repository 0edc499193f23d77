"""The docs' commands run, on tiny stand-ins, and none opens a connection that was not asked for."""

import re
import shutil
from contextlib import closing
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from guides.inputs import write_inputs, write_mirror
from guides.pages import PAGES, README, ROOT, blocks, commands, name
from guides.shell import Shell
from typer.main import get_command

from preceptor.cli.main import COMMANDS, build_app
from preceptor.review.doctor import download

NOT_RUN = {
    r"--ray ": "tests/review/test_cluster.py starts a cluster",
    r"--writer http": "tests/serving starts the servers",
    r"^clinic demo": "tests/clinic fills and serves it",
    r"^doctor --download": "it asks the Hub",
    r"--encoder |^finetune specialist \w": "they need a large encoder or a public corpus",
    r"cross-attention|--specialist tone": "tests/finetune/test_fusion.py trains one",
    r"mibot|fifty\.csv": "they record a measurement on a corpus that `download` does not have",
}
STAND_INS = {
    r"qlora (t4|paper|cpu|demo)\b": r"qlora \1.yaml",
    r"--writer vllm": "--writer transformers",
    r"^(eval .*)--model small": r"\1--adapter my-adapter",
    r"^(finetune specialist .*)": r"\1 --epochs 1 --hold-out 1",
    r"^eval risk(?!.*--data)": "eval risk --data exchanges.csv",
    r"^(outcomes .*)": r"\1 --folds 3 --inner-folds 2",
    r"^serve": "serve --dry-run",
    r"^(clinic serve .*)": r"\1 --port 0",
    r"^(download .*)": r"\1 --mirror http://127.0.0.1:{mirror}",
}
STORE_COMMANDS = [
    "clinic init store",
    "clinic person store ada --role supervisor",
    "clinic add store sessions --sessions sessions.csv",
    "clinic people store",
    "clinic password store ada",
    "clinic notice store",
    "clinic backup store --out copy",
    "clinic export store --out exported",
    "clinic restore copy --out restored",
    "clinic erase restored 1",
    "clinic withdraw store c1",
    "clinic readmit store c1",
    "clinic expire store",
    "clinic audit store",
    "clinic rotate-key store --new-key-file keys/new.key",
]


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    write_mirror(folder := tmp_path_factory.mktemp("mirror"))
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture(scope="module")
def shell(tmp_path_factory, mirror):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRECEPTOR_WHISPER", "openai/whisper-base")
        download(["large", "small", "encoder", "speech"])
        patch.delenv("HF_HUB_OFFLINE", raising=False)
        log = tmp_path_factory.mktemp("shell") / "stderr"
        settings = {"MIRROR_PORT": str(mirror), "PRECEPTOR_KEY_FILE": "keys/clinic.key"}
        shell = Shell(log, **settings, no_proxy="127.0.0.1")
    with closing(shell):
        yield shell


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, tiny_adapter, shell, mirror):
    write_inputs(folder := tmp_path_factory.mktemp("inputs"), tiny_adapter)
    assert run(shell, folder, "download annomi --out corpora", mirror).status == 0
    return folder


@pytest.fixture
def home(inputs, tmp_path):
    return shutil.copytree(inputs, tmp_path / "home", symlinks=True)


def runnable(page):
    return [one for one in commands(page) if not re.search("|".join(NOT_RUN), one)]


def run(shell, folder, command, mirror=0):
    """Only `download` may connect, and it must be seen to, or the watch could be blind."""
    for pattern, stand_in in STAND_INS.items():
        command = re.sub(pattern, stand_in.format(mirror=mirror), command)
    outcome = shell.preceptor(folder, command)
    assert outcome.status == 0, f"{command}\n{outcome.stderr}"
    asked = {str(("127.0.0.1", mirror))} if command.startswith("download") else set()
    assert outcome.connections == asked, command
    return outcome


def run_python(shell, folder, code):
    outcome = shell.python(folder, code.replace('"hscl"', '"hscl", folds=3, inner_folds=2'))
    assert (outcome.status, outcome.connections) == (0, set()), outcome.stderr
    return outcome


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=name)
def test_a_pages_commands_run_in_order(page, shell, home, mirror):
    typed = runnable(page)
    if any(command.startswith("download") for command in typed):
        shutil.rmtree(home / "corpora")
    if any(command.startswith("finetune qlora") for command in typed):
        (home / "adapter").unlink()
    for command in typed:
        outcome = run(shell, home, command, mirror)
        assert not command.startswith("clinic serve") or "<title>Sign in" in outcome.stdout
    for code in blocks(page, "python"):
        run_python(shell, home, code)


def test_the_readme_shows_what_its_examples_print(shell, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    assert run(shell, tmp_path, commands(README)[0]).stdout == blocks(README, "text")[0]
    for page in (README, ROOT / "docs/reports.md"):
        printed = run_python(shell, tmp_path, blocks(page, "python")[0]).stdout
        assert printed.startswith("cbt_disclosure immediate")


def test_a_store_is_kept_up(shell, home):
    for command in STORE_COMMANDS:
        run(shell, home, command)


def test_no_command_is_left_unwatched():
    watched = [*STORE_COMMANDS, *(command for page in PAGES for command in runnable(page))]
    left = []
    for first in COMMANDS:
        group = get_command(build_app(first)).commands[first]
        names = [f"{first} {second}" for second in getattr(group, "commands", ())] or [first]
        left += [one for one in names if not any(f"{c} ".startswith(f"{one} ") for c in watched)]
    # These need the time to fill a store, a supervisor's corrections, and a mail server.
    assert sorted(left) == ["clinic demo", "clinic export-corrections", "clinic test-alert"]


def test_a_mistyped_path_leaves_no_failure_in_the_queue(shell, tmp_path):
    outcome = shell.preceptor(tmp_path, "review sesions --out reports")
    assert outcome.stderr == "error: sesions: No such file or directory. Check the path.\n"
    assert (outcome.status, list(tmp_path.iterdir())) == (1, [])
