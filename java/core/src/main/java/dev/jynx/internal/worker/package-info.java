/**
 * Python in another process. A {@link dev.jynx.internal.worker.Worker} is the transport to one, and
 * a {@link dev.jynx.internal.worker.Pool} lends several. {@code rust/core/src/worker} is the other
 * end.
 *
 * <p>Nothing that a worker sends is trusted: no number from it reaches native code unchecked, and
 * one that makes no sense ends the worker.
 */
@NullMarked
package dev.jynx.internal.worker;

import org.jspecify.annotations.NullMarked;
