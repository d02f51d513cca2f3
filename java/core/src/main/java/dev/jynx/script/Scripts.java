package dev.jynx.script;

import dev.jynx.PyObject;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The scripts that an engine evaluated last, compiled. They hold nothing of any bindings. */
final class Scripts {
  private static final int MOST_SCRIPTS = 256;
  private static final int MOST_CHARACTERS = 1 << 20;

  private final Map<Source, PyObject> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private long characters;

  /** The file's name is part of the compiled code. */
  record Source(String text, String filename) {
    long length() {
      return (long) text.length() + filename.length();
    }
  }

  synchronized @Nullable PyObject find(Source source) {
    return byLastUse.get(source);
  }

  /** A script that makes way is not closed, because another thread may be about to run it. */
  synchronized void keep(Source source, PyObject script) {
    if (source.length() > MOST_CHARACTERS || byLastUse.putIfAbsent(source, script) != null) {
      return;
    }
    characters += source.length();
    Iterator<Source> oldest = byLastUse.keySet().iterator();
    while (byLastUse.size() > MOST_SCRIPTS || characters > MOST_CHARACTERS) {
      characters -= oldest.next().length();
      oldest.remove();
    }
  }
}
