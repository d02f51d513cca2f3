/**
 * Java's half of each builtin entry, and the converters and layouts that applications register.
 * Rust's half is in {@code rust/core/src/types}.
 */
@NullMarked
package dev.jynx.internal.types;

import org.jspecify.annotations.NullMarked;
