/** Adds to the registry from outside: type plugins, and the dialects of other JVM languages. */
@NullMarked
package dev.jynx.internal.extend;

import org.jspecify.annotations.NullMarked;
