"""Compiled loops where their cache cannot be written, or is out of date."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from nx_lsgm.numerics import compiler, generic

BODY = "from .generic import inline\n@inline\ndef body():\n    return {}\n"
OUTER = (
    "from .body import body\nfrom .generic import loop\n@loop\ndef outer():\n    return body()\n"
)


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "loops"
    folder.mkdir()
    for module in compiler, generic:
        shutil.copy(module.__file__, folder)
    (folder / "body.py").write_text(BODY.format(1))
    (folder / "outer.py").write_text(OUTER)
    return folder


def result(package: Path, cache: Path):
    folders = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(cache))
    command = [sys.executable, "-B", "-c", "from loops.outer import outer; print(outer())"]
    return int(subprocess.check_output(command, cwd=package.parent, env=os.environ | folders))


def test_a_loop_runs_with_nowhere_to_cache_it(package):
    (package / "__pycache__").touch()  # a file, in which not even root can make a folder
    assert result(package, cache=package / "__pycache__") == 1


def test_a_cached_loop_follows_a_change_in_what_it_inlines(package):
    assert result(package, cache=package.parent) == 1
    assert list(package.parent.rglob("*.nbi"))
    (package / "body.py").write_text(BODY.format(2))
    assert result(package, cache=package.parent) == 2
