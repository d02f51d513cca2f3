/**
 * Moves bytes between Java and the core: each thread's {@link dev.jynx.internal.wire.Frame}, the
 * {@link dev.jynx.internal.wire.Transport} that carries its messages, and the protocol's numbers,
 * which are generated from Rust. It knows nothing of what a message means.
 */
@NullMarked
package dev.jynx.internal.wire;

import org.jspecify.annotations.NullMarked;
