/**
 * What each side holds of the other: {@link dev.jynx.internal.refs.Handles} for Python's objects,
 * and {@link dev.jynx.internal.refs.JavaObjects} for Java's. It only counts and raises flags. The
 * {@code gc} package acts on them.
 */
@NullMarked
package dev.jynx.internal.refs;

import org.jspecify.annotations.NullMarked;
