"""Print, as JSON, what the build needs to know about the Python that runs this script."""

import hashlib
import json
import os
import sys
import sysconfig


def describe() -> "dict[str, str]":
    setting = sysconfig.get_config_var
    executable = os.path.realpath(sys.executable)
    threading = "t" if setting("Py_GIL_DISABLED") else ""
    abi = f"{sysconfig.get_python_version()}{threading}"
    fingerprint = hashlib.sha256(os.fsencode(executable + sys.version)).hexdigest()
    return {
        "executable": executable,
        "abi": abi,
        "id": f"{abi}-{fingerprint[:8]}",
        "libpython": os.path.join(setting("LIBDIR") or "", f"libpython{abi}.so.1.0"),
    }


if __name__ == "__main__":
    print(json.dumps(describe()))
