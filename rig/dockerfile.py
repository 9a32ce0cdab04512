"""Carries out a Dockerfile of one stage in a chroot, for a machine with no Docker engine."""

import json
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from rig.errors import RigError

BASE_IMAGE = "python:3.13-slim-trixie"
_CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        raise RigError(f"{command[-1]} failed:\n{done.stdout[-3000:]}")
    return done.stdout


def bootstrap(folder: Path) -> None:
    """The same Debian and the same series of Python as the base image, though not the image itself."""
    run("debootstrap", "--variant=minbase", "--include=python3-venv,ca-certificates", "trixie", folder)
    # So that pip finds and trusts whatever this machine does.
    for name in ("/etc/hosts", _CERTIFICATES):
        shutil.copy(name, folder / name.lstrip("/"))


@dataclass
class Image:
    root: Path
    variables: dict[str, str] = field(default_factory=lambda: {"PATH": "/usr/sbin:/usr/bin"})
    user: str = "0:0"
    start: list[str] = field(default_factory=list)
    health_check: str | None = None

    def command(self, *arguments: str, **variables: str) -> list[str]:
        """Give the command that runs these arguments inside, with none of this process's variables."""
        assignments = (f"{name}={value}" for name, value in (self.variables | variables).items())
        return ["chroot", f"--userspec={self.user}", str(self.root), "env", "-i", *assignments, *arguments]

    def build(self, dockerfile: Path, context: Path) -> None:
        for line in dockerfile.read_text(encoding="utf-8").replace("\\\n", "").splitlines():
            if line and not line.startswith("#"):
                instruction, _, rest = line.partition(" ")
                self._carry_out(instruction, rest, context)

    def _carry_out(self, instruction: str, rest: str, context: Path) -> None:
        match instruction:
            case "ENV":
                self.variables |= dict(Template(pair).substitute(self.variables).split("=", 1) for pair in rest.split())
            case "COPY":
                *patterns, target = rest.split()
                self._copy([found for pattern in patterns for found in context.glob(pattern)], target)
            case "RUN":
                run(*self.command("sh", "-c", rest, PIP_CERT=_CERTIFICATES))
            case "USER":
                self.user = rest
            case "CMD":
                self.start = json.loads(rest)
            case "HEALTHCHECK":
                self.health_check = rest.partition("CMD ")[2]
            case _ if instruction not in ("VOLUME", "EXPOSE") and (instruction, rest) != ("FROM", BASE_IMAGE):
                raise RigError(f"cannot carry out {instruction} {rest}")

    def _copy(self, sources: list[Path], target: str) -> None:
        (folder := self.root / target.lstrip("/")).mkdir(parents=True, exist_ok=True)
        for source in sources:
            if source.is_dir():
                shutil.copytree(source, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
            else:
                shutil.copy(source, folder)
