/**
 * Python's collections and memory as Java sees them. A view holds no copy, so each use goes to
 * Python.
 */
@NullMarked
package dev.jynx.internal.views;

import org.jspecify.annotations.NullMarked;
