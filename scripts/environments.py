"""Builds the environments in .cache/, then becomes Home Assistant's Python with this program's arguments.

.cache/hub holds the hub, on the Python that runs this file. .cache/home-assistant holds Home Assistant, the hub and
the development tools, on Python 3.14. Only the standard library is used here: nothing else is installed yet.
"""

import compileall
import fcntl
import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"
PINS = ROOT / "requirements"

NO_PYTHON = """\
Home Assistant needs Python 3.14 (3.14.2 or later). None is on PATH, and uv could not download one.
Install one of these, then run this again:
  - Python 3.14, as python3.14 on PATH: https://www.python.org/downloads/
  - micromamba, which fetches it from conda-forge: https://mamba.readthedocs.io/"""
NO_COMPILER = "Home Assistant's voice libraries are compiled on installation. Install a C++ compiler, such as g++."


class SetupError(Exception):
    """An environment cannot be built; the message says what to do."""


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        CACHE.mkdir(exist_ok=True)
        with (CACHE / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("Waiting for another script's set-up...")
                fcntl.flock(lock, fcntl.LOCK_EX)
            python = ensure("home-assistant", project_inputs("home-assistant.txt"), build_home_assistant) / "bin/python"
            ensure("hub", project_inputs("hub.txt"), lambda folder: install(folder, sys.executable, "hub.txt", {}))
            # The hub runs from the checkout, where Python may be set not to write bytecode by itself.
            compileall.compile_dir(ROOT / "container/agenthub", quiet=2)
    except (SetupError, OSError) as error:
        say(str(error))
        sys.exit(2)
    # Or each test process, and each hub that a test starts, would compile the checkout anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # -P, so that a folder named like one of our packages in the caller's directory is not imported.
    os.execv(python, [str(python), "-P", *sys.argv[1:]])


def ensure(name: str, inputs: str, build: Callable[[Path], None]) -> Path:
    """Return an environment, built anew unless one was completed from the same inputs in the same place."""
    folder = CACHE / name
    stamp, digest = folder / "complete", hashlib.sha256(f"{folder}\n{inputs}".encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest and (folder / "bin/python").exists():
        return folder
    say(f"Setting up .cache/{name}; later runs skip this...")
    # The stamp goes first and comes last, so that an interruption never leaves a part that looks whole.
    stamp.unlink(missing_ok=True)
    if folder.exists():
        shutil.rmtree(folder)
    build(folder)
    stamp.write_text(digest)
    return folder


def project_inputs(pins: str) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return f"{(PINS / pins).read_text()}{project['dependencies']}{project['scripts']}"


def build_home_assistant(folder: Path) -> None:
    compiler = os.environ.get("CXX") or next(filter(shutil.which, ("c++", "g++", "clang++")), None)
    if not compiler:
        raise SetupError(NO_COMPILER)
    python = find_python()
    install(folder, python, "home-assistant.txt", plain_flags(compiler) if " " in str(python) else {})
    # Makes `rig` importable from any directory.
    (next(folder.glob("lib/python*/site-packages")) / "checkout.pth").write_text(f"{ROOT}\n", encoding="utf-8")


def plain_flags(compiler: str) -> dict[str, str]:
    """Replace the compiler flags that a Python records: they hold its path, unquoted, so a space breaks them."""
    link = f"{compiler} {'-bundle -undefined dynamic_lookup' if sys.platform == 'darwin' else '-shared'}"
    flags = "-O2 -fPIC -DNDEBUG"
    c_compiler = os.environ.get("CC", "cc")
    return {
        "CC": c_compiler,
        "CXX": compiler,
        "CFLAGS": flags,
        "CXXFLAGS": flags,
        "LDSHARED": link,
        "LDCXXSHARED": link,
    }


def install(folder: Path, python: str | Path, pins: str, variables: Mapping[str, str]) -> None:
    run(*uv(), "venv", "--no-project", "--python", python, folder)
    # Relative paths, because uv splits the value of a constraints option at spaces.
    run(
        *uv(),
        *("pip", "install", "--python", folder / "bin/python", "--compile-bytecode"),
        *("--build-constraints", "requirements/build.txt", "--requirements", f"requirements/{pins}", "--editable", "."),
        variables=variables,
    )


def uv() -> list[str | Path]:
    program = shutil.which("uv") or ensure("uv", (PINS / "uv.txt").read_text(), build_uv) / "bin/uv"
    return [program, "--quiet", "--cache-dir", os.environ.get("UV_CACHE_DIR") or CACHE / "downloads"]


def build_uv(folder: Path) -> None:
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", PINS / "uv.txt")


def find_python() -> str | Path:
    for python in pythons():
        check = "import sys; sys.exit(not (3, 14, 2) <= sys.version_info < (3, 15))"
        if output(python, "-c", check) is not None:
            return python
    raise SetupError(NO_PYTHON)


def pythons() -> Iterator[str | Path]:
    """Offer Pythons that may suit Home Assistant, the cheapest to get first."""
    yield sys.executable
    yield from filter(None, [shutil.which("python3.14")])
    wanted = ">=3.14.2,<3.15"
    find = (*uv(), "python", "find", "--no-project", "--system", "--no-python-downloads", wanted)
    yield from filter(None, [output(*find)])

    if not (CACHE / "conda-python/complete").exists():
        # Without retries, a machine that cannot reach uv's downloads finds that out at once.
        variables = {"UV_PYTHON_INSTALL_DIR": str(CACHE / "uv-python"), "UV_HTTP_RETRIES": "0"}
        output(*uv(), "python", "install", "--no-bin", wanted, variables=variables)
        yield from filter(None, [output(*find, variables=variables)])
        if not shutil.which("micromamba"):
            return
    yield ensure("conda-python", wanted, lambda folder: build_conda_python(folder, wanted)) / "bin/python"


def build_conda_python(folder: Path, wanted: str) -> None:
    run(
        *("micromamba", "create", "--quiet", "--yes", "--root-prefix", CACHE / "mamba", "--prefix", folder),
        *("--override-channels", "--channel", "conda-forge", f"python{wanted}"),
    )


def run(*command: str | Path, variables: Mapping[str, str] | None = None) -> None:
    """Run a step that must succeed. It writes to stderr, because stdout belongs to the script that waits."""
    status, _ = execute(command, variables or {}, stdout=sys.stderr.fileno(), stderr=None)
    if status:
        raise SetupError(f"Set-up failed at: {shlex.join(map(str, command))}")


def output(*command: str | Path, variables: Mapping[str, str] | None = None) -> str | None:
    """Return what a command prints, or None if it fails."""
    status, printed = execute(command, variables or {}, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    return None if status else printed.strip()


def execute(
    command: tuple[str | Path, ...], variables: Mapping[str, str], *, stdout: int, stderr: int | None
) -> tuple[int, str]:
    """Run a command in a process group of its own, so that an interruption also ends the compilers it started."""
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=stderr,
        text=True,
        process_group=0,
    ) as process:
        try:
            printed, _ = process.communicate()
        except SystemExit:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    return process.returncode, printed or ""


def say(text: str) -> None:
    print(text, file=sys.stderr)


if __name__ == "__main__":
    main()
