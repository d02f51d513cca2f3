/**
 * Serves Python's calls into Java: classes and their members, overloads, Python's protocols on
 * Java's collections, and Python's subclasses of Java's classes. {@link
 * dev.jynx.internal.upcall.Upcalls} is the way in.
 */
@NullMarked
package dev.jynx.internal.upcall;

import org.jspecify.annotations.NullMarked;
