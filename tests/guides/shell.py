"""One watched process for all the commands, since importing torch is most of their cost."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import traceback
from pathlib import Path
from typing import NamedTuple

import httpx

END = "\0"


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def connections(self):
        return set(re.findall(r"^NETWORK (.*)", self.stderr, re.M))


class Shell:
    def __init__(self, log, **environment):
        paths = [Path(__file__).with_name("watch"), os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(map(str, filter(None, paths)))
        with log.open("w") as stderr:
            self.process = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
                env=os.environ | environment,
                start_new_session=True,
            )
        self.log = log.open()

    def preceptor(self, folder, command):
        arguments = ["preceptor", *shlex.split(command)]
        code = f"import sys; from preceptor.cli.main import main; sys.argv = {arguments}; main()"
        return self.python(folder, code)

    def python(self, folder, code):
        print(json.dumps([str(folder), code]), file=self.process.stdin, flush=True)
        stdout = ""
        for line in self.process.stdout:
            text, ended, status = line.partition(END)
            stdout += text
            if ended:
                return Outcome(int(status), stdout, self.log.read())
            if url := re.match(r"The workspace is at (\S+)", line):
                stdout += httpx.get(url[1], follow_redirects=True, trust_env=False, timeout=60).text
                self.process.terminate()  # which ends only the server
        raise AssertionError(f"The process died: {self.log.read()}")

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)  # joblib's idle workers hold the pipe open
        self.process.communicate()
        self.log.close()


def work():
    for folder, code in map(json.loads, sys.stdin):
        os.chdir(folder)
        status = 0
        try:
            exec(code, {})
        except SystemExit as end:
            status = end.code or 0
        except Exception:
            status = 1
            traceback.print_exc()
        sys.stderr.flush()
        print(f"{END}{status}", flush=True)


if __name__ == "__main__":
    work()
