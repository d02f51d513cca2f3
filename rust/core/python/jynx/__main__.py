"""The wheel's commands: `python -m jynx doctor` and `python -m jynx stubs`."""

import argparse
import sys
from pathlib import Path

import jynx
from jynx import _jdk


def doctor() -> None:
    print(f"Jynx    {jynx.__version__} in {Path(jynx.__file__).parent}")
    print(f"Python  {sys.version.split()[0]} at {sys.executable}")
    home, source = _jdk.find(None, [])
    print(f"JDK     {home} (from {source})")
    jynx.start()
    print(f"Java    {jynx.jclass('java.lang.Runtime').version()} has started")


def stubs(packages: list[str], classpath: list[str], output: Path) -> None:
    from jynx import _stubs

    jynx.start(classpath)
    try:
        count = _stubs.write(packages, output)
    except LookupError as error:
        sys.exit(f"jynx: {error}")
    print(f"Wrote {count} classes to {output}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m jynx")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("doctor", help="show the JDK that jynx.start() finds, and start it")
    option = commands.add_parser("stubs", help="write .pyi files for Java packages").add_argument
    option("packages", nargs="+", metavar="PACKAGE", help="it is written with those inside it")
    option("--classpath", action="append", default=[], help="a jar, a folder or a pattern")
    option("--output", type=Path, default=Path("typings"), help="the folder (default typings)")
    arguments = vars(parser.parse_args())
    try:
        doctor() if arguments.pop("command") == "doctor" else stubs(**arguments)
    except jynx.StartError as error:
        sys.exit(f"jynx: {error}")


if __name__ == "__main__":
    main()
