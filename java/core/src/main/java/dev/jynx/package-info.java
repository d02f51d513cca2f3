/**
 * Runs real CPython 3 inside the JVM. {@link dev.jynx.Python} is a namespace to run code in, and
 * {@link dev.jynx.PyObject} is any Python object.
 */
@NullMarked
package dev.jynx;

import org.jspecify.annotations.NullMarked;
