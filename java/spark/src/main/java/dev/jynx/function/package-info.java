/** Names a Python function so that another JVM can run it. This package needs only Jynx's core. */
@NullMarked
package dev.jynx.function;

import org.jspecify.annotations.NullMarked;
