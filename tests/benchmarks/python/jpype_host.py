"""Measures one row for JPype, in which Python starts the JVM and not the other way round.

Usage: jpype_host.py JVM_LIBRARY CLASS_PATH MEASUREMENT_ARGUMENT...
"""

import os
import sys
from typing import Any

import jpype


@jpype.JImplements("dev.jynx.bench.Namespace", deferred=True)
class Namespace:
    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}

    @jpype.JOverride
    def exec(self, code: str) -> None:
        exec(code, self.variables)

    @jpype.JOverride
    def share(self, name: str, value: object) -> None:
        self.variables[name] = value

    @jpype.JOverride
    def shareClass(self, name: str, java_class: Any) -> None:
        self.variables[name] = jpype.JClass(java_class)


def main(jvm: str, class_path: str, *arguments: str) -> None:
    # With convertStrings a Java String arrives as a str, as it does in every other bridge.
    jpype.startJVM(jvm, classpath=class_path.split(os.pathsep), convertStrings=True)
    jpype.JClass("dev.jynx.bench.Measurement").runHosted(Namespace(), arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
