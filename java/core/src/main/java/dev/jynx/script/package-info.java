/** The JSR-223 engine. Get one from {@link javax.script.ScriptEngineManager}. */
@NullMarked
package dev.jynx.script;

import org.jspecify.annotations.NullMarked;
