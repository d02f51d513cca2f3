"""The Python process of Py4J, which listens on loopback and ends when its input closes.

It reads the shared secret, prints its own port, and then reads Java's.
"""

import sys
from array import array
from typing import Any

import numpy as np
import workloads
from py4j.clientserver import ClientServer, JavaParameters, PythonParameters
from py4j.java_collections import ListConverter, MapConverter


class Remote:
    """What Java calls. A name that is not here is that of a workload."""

    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}
        self.bump = workloads.counter.bump

    def __getattr__(self, name: str) -> Any:
        return getattr(workloads, name)

    def exec(self, code: str) -> None:
        exec(code, self.variables)

    def share(self, name: str, value: object) -> None:
        self.variables[name] = value

    def share_class(self, name: str, class_name: str) -> None:
        self.variables[name] = getattr(gateway.jvm, class_name)

    def floats(self) -> Any:
        return ListConverter().convert(workloads.floats(), gateway._gateway_client)

    def words(self) -> Any:
        return MapConverter().convert(workloads.words(), gateway._gateway_client)

    def enrich(self, row: Any) -> Any:
        return MapConverter().convert(workloads.enrich(row), gateway._gateway_client)

    def floats_as_bytes(self) -> bytes:
        return array("d", workloads.floats()).tobytes()

    def sum_of_bytes(self, data: bytes) -> float:
        return workloads.array_sum(np.frombuffer(data))


secret = input()
gateway = ClientServer(
    JavaParameters("127.0.0.1", 0, auth_token=secret),
    PythonParameters("127.0.0.1", 0, True, True, auth_token=secret),
    Remote(),
)
print(gateway.get_callback_server().get_listening_port(), flush=True)
gateway.java_parameters.port = int(input())
sys.stdin.read()
