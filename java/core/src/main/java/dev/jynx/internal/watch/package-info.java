/** The counts and the flight recorder's events that show what Jynx is doing. */
@NullMarked
package dev.jynx.internal.watch;

import org.jspecify.annotations.NullMarked;
