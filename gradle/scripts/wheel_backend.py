"""The PEP 517 backend: has Gradle build the wheel for the Python that is running pip."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class UnsupportedOperation(Exception):
    """PEP 517's way to say that a frontend should build the wheel directly."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Jynx's source distribution is its git repository.")


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    gradle = ROOT / ("gradlew.bat" if os.name == "nt" else "gradle/scripts/gradle.sh")
    with tempfile.TemporaryDirectory() as folder:
        # In the environment, because Windows would let a shell read a batch file's arguments.
        settings = {"python": sys.executable, "wheelFolder": folder}
        variables = {f"ORG_GRADLE_PROJECT_{name}": value for name, value in settings.items()}
        command = [str(gradle), "--no-daemon", "--console=plain", ":core:wheels"]
        subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=True)
        (wheel,) = Path(folder).glob("*.whl")
        shutil.copy(wheel, wheel_directory)
        return wheel.name
