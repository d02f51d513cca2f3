/** For the authors of bridges to other JVM languages. Applications have no need of it. */
@NullMarked
package dev.jynx.spi;

import org.jspecify.annotations.NullMarked;
