/** No API. */
@NullMarked
package dev.jynx.function.internal;

import org.jspecify.annotations.NullMarked;
