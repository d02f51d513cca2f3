/**
 * Turns Python's values into the types that Java declares. A {@link
 * dev.jynx.internal.convert.Target} stands for one such type on every route: results, arguments,
 * interfaces, callbacks and futures.
 */
@NullMarked
package dev.jynx.internal.convert;

import org.jspecify.annotations.NullMarked;
