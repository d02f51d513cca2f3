package dev.jynx.function;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a JVM does once for a function. Exactly one of the module and the source is given. */
record Origin(
    @Nullable String module,
    @Nullable String source,
    @Nullable String setup,
    List<String> arguments)
    implements Serializable {}
