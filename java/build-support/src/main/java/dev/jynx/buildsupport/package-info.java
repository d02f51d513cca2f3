/** What the Gradle plugin and the Maven plugin share. It is no API for applications. */
@NullMarked
package dev.jynx.buildsupport;

import org.jspecify.annotations.NullMarked;
