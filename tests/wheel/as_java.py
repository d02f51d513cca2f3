"""Takes the arguments of `java`, and runs that class in a JVM which Python has started.

Usage: as_java.py OPTION... -cp CLASS_PATH CLASS ARGUMENT...
"""

import sys

import jynx

at = sys.argv.index("-cp")
class_path, main, *arguments = sys.argv[at + 1 :]
jynx.start(class_path, sys.argv[1:at])
jynx.jclass(main).main(arguments)
