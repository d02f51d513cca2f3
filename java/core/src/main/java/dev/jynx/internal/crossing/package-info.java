/**
 * One operation in Python, from its {@link dev.jynx.internal.crossing.Request} to the write-back of
 * its mirrors. It asks an entry's {@link dev.jynx.internal.crossing.TypeCodec} how a value crosses,
 * and names no particular type.
 */
@NullMarked
package dev.jynx.internal.crossing;

import org.jspecify.annotations.NullMarked;
