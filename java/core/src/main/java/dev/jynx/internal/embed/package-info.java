/**
 * CPython in this process. {@link dev.jynx.internal.embed.InProcess} starts it, is the transport to
 * it, and connects all the layers below.
 */
@NullMarked
package dev.jynx.internal.embed;

import org.jspecify.annotations.NullMarked;
