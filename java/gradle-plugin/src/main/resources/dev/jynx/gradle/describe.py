import os
import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("Python " + sys.version.split()[0] + " is older than 3.10.")
print(".".join(map(str, sys.version_info[:2])) + sys.abiflags)
print(os.path.realpath(sys._base_executable))
print(sys.version)
