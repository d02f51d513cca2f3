/**
 * Finds a Python and loads the native libraries for it. {@link
 * dev.jynx.internal.start.NativeRuntime} is the way in.
 *
 * <p>Every application pays for a warm start, so that path starts no process and avoids what the
 * JDK is slow to set up: lambdas, streams, regular expressions, formatting, message digests and
 * {@code +} on strings. Errors, the probe and the first extraction may use them.
 */
@NullMarked
package dev.jynx.internal.start;

import org.jspecify.annotations.NullMarked;
