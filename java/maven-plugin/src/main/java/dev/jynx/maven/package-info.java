/** The Maven plugin {@code dev.jynx:jynx-maven-plugin}. */
@NullMarked
package dev.jynx.maven;

import org.jspecify.annotations.NullMarked;
