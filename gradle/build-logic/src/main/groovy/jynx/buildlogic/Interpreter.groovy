package jynx.buildlogic

import groovy.transform.Immutable

/** A CPython installation, as gradle/scripts/describe_python.py reports it. */
@Immutable
class Interpreter implements Serializable {
    String executable
    /** The core that fits it, as "3.11" or "3.14t". */
    String abi
    /** Its ABI and a hash of its path and exact version: a folder name that no other shares. */
    String id
    /** Where its shared libpython is on Linux, if it has one. Only the benchmark needs it. */
    String libpython
}
