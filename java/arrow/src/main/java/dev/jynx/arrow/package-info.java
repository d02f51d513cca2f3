/** Passes Apache Arrow data between Java and Python. Start with {@link dev.jynx.arrow.PyArrow}. */
@NullMarked
package dev.jynx.arrow;

import org.jspecify.annotations.NullMarked;
