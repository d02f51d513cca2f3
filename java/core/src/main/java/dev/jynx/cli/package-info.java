/** The command line of {@code java -jar jynx.jar}. */
@NullMarked
package dev.jynx.cli;

import org.jspecify.annotations.NullMarked;
