"""With its models cached, no command looks up a host or opens a connection."""

import json
import subprocess
import sys

import pytest

from preceptor.review.doctor import download

# One process for all the commands, since importing torch is most of the cost.
WATCHED = """
import json, sys

def refuse(event, details):
    is_lookup = event in ("socket.getaddrinfo", "socket.gethostbyname")
    if is_lookup or event in ("socket.connect", "socket.sendto") and isinstance(details[1], tuple):
        print("NETWORK", sys.argv[1:3], details, flush=True)
        raise OSError("The network is cut off.")

sys.addaudithook(refuse)
from preceptor.cli.main import main

for command in json.loads(sys.argv[1]):
    sys.argv = ["preceptor", *command.split()]
    try:
        main()
    except SystemExit as end:
        print("FAILED" if end.code else "FINISHED", command, flush=True)
"""
COMMANDS = [
    "doctor",
    "review coded.csv --out reports --writer none --manual mi",
    "review short.txt --out written --model small",
    "prompt short.txt --model small",
    "features short.txt --out features",
    "dynamics reports --out dynamics",
    "finetune qlora quick.yaml --data coded.csv --out adapter --max-steps 1",
    "finetune specialist --data coded.csv --out specialist --epochs 1 --hold-out 1",
    "eval techniques --data coded.csv --out results --specialist specialist",
    "eval risk --data risk.csv --out results",
    "eval reports short.txt --out results --writer none",
    "clinic init store --key-file key",
    "clinic add store short.txt --sessions sessions.csv --key-file key",
    "clinic queue store --key-file key",
]
FILES = {
    "short.txt": "Therapist: How was your week?\nClient: Fine.\nTherapist: You should stop.\n",
    "sessions.csv": "session_id,consent,client_id,therapist_id\nshort,yes,c1,t1\n",
    "risk.csv": "expect,therapist,client\nalert,And you?,I want to die.\nquiet,And you?,Fine.\n",
    "quick.yaml": "model: small\nwritten: false\nbatch_tokens: 128\naccumulate: 1\ntasks: [code]\n",
}


@pytest.fixture
def watched(root, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "coded.csv").symlink_to(root / "examples/coded.csv")

    def run(commands):
        arguments = [sys.executable, "-c", WATCHED, json.dumps(commands)]
        done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True)
        lines = done.stdout.splitlines()
        return [line for line in lines if line.startswith(("NETWORK", "FAILED", "FINISHED"))]

    return run


def test_no_command_touches_the_network(watched):
    download(["small", "encoder"])
    assert watched(COMMANDS) == [f"FINISHED {command}" for command in COMMANDS]


def test_the_watch_sees_a_connection_that_was_asked_for(watched):
    assert watched(["download xed --mirror http://127.0.0.1:9"])[0].startswith("NETWORK")
