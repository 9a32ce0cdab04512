"""The fault run, with each kind once."""

import subprocess
import sys

import pytest

from rig.faults.__main__ import KINDS
from rig.instance import ROOT


@pytest.mark.timeout(400)
def test_the_promises_hold_through_each_kind_of_fault():
    command = [sys.executable, "-m", "rig.faults", "--each-once"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stderr.count(": ok, ") == len(KINDS)
