/**
 * The background: releasing what Java has dropped, deciding when to collect either heap, carrying
 * interrupts into Python, and the exit.
 */
@NullMarked
package dev.jynx.internal.gc;

import org.jspecify.annotations.NullMarked;
