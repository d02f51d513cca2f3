/** The Gradle plugin {@code dev.jynx}. */
@NullMarked
package dev.jynx.gradle;

import org.jspecify.annotations.NullMarked;
