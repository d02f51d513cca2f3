/** Questions about Java's own classes, members and generic types. Nothing here talks to Python. */
@NullMarked
package dev.jynx.internal.reflect;

import org.jspecify.annotations.NullMarked;
