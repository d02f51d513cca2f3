"""Describes this Python for the build.

A start script passes the version and the platform that its packages need. Only the executable is
printed then, and only if this Python suits them.
"""

import os
import sys
import sysconfig

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("Python " + sys.version.split()[0] + " is older than 3.10.")

# Windows has no sys.abiflags.
flags = sysconfig.get_config_var("abiflags") or ""
if sysconfig.get_config_var("Py_GIL_DISABLED") and "t" not in flags:
    flags = "t" + flags
abi = ".".join(map(str, sys.version_info[:2])) + flags
executable = os.path.realpath(sys._base_executable)
is_windows = sys.platform == "win32"
platform = sysconfig.get_platform() if is_windows else sys.platform + "-" + os.uname().machine

if len(sys.argv) < 3:
    sys.stdout.reconfigure(encoding="utf-8")
    import glob
    import importlib.util

    folders = [sysconfig.get_config_var("LIBDIR") or "", os.path.join(sys.base_prefix, "lib")]
    has_library = sys.platform != "linux" or any(
        glob.glob(os.path.join(glob.escape(folder), below, "libpython" + abi + ".so*"))
        for folder in folders
        for below in ("", "*-linux-*")
    )
    has = "has" + " libpython" * has_library + " pip" * bool(importlib.util.find_spec("ensurepip"))
    print("\n".join([abi, executable, platform, " ".join(sys.version.split()), has]))
elif sys.argv[2] not in ("any", platform):
    sys.exit("The packages were installed for " + sys.argv[2] + ", and this is " + platform + ".")
elif sys.argv[1] == abi:
    if is_windows:
        # cmd reads a command's output in the console's code page.
        sys.stdout.reconfigure(encoding=os.device_encoding(2) or "oem")
    print(executable)
