"""The build backend (PEP 517) through which pip gets the wheel that "make dist" builds."""

import shutil
import subprocess
import tempfile
from pathlib import Path


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    """Builds the wheel for this machine, and returns the name of its file."""
    if not shutil.which("go"):
        raise SystemExit("ravel is built with Go, which is not on PATH: https://go.dev/dl")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["go", "run", "./internal/dist", "-o", folder], check=True)
        for wheel in Path(folder).glob("*.whl"):
            shutil.move(wheel, wheel_directory)
            return wheel.name
    raise SystemExit("ravel checks Python on Linux and macOS; on Windows, use WSL")
