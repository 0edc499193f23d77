"""Fixtures for every folder of tests."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def preceptor():
    """Runs the real command in its own process."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "preceptor.cli", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run
