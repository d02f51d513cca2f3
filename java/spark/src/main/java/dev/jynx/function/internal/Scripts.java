package dev.jynx.function.internal;

import dev.jynx.PyObject;
import dev.jynx.Python;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** This jar's own Python modules. */
public final class Scripts {
  private static final Map<String, PyObject> LOADED = new ConcurrentHashMap<>();

  private Scripts() {}

  /** Returns the module whose source lies beside the class, and lets other modules import it. */
  public static PyObject load(Class<?> neighbour, String name) {
    // Threads that get here together each run the source, and all then use the first module.
    PyObject known = LOADED.get(name);
    if (known != null) {
      return known;
    }
    try (Python py = Python.start()) {
      PyObject builtins = py.importModule("builtins");
      PyObject module = py.importModule("types").invoke("ModuleType", name);
      PyObject code = builtins.invoke("compile", source(neighbour, name), "<" + name + ">", "exec");
      builtins.invoke("exec", code, module.getAttr("__dict__"));
      PyObject first = py.importModule("sys").getAttr("modules").invoke("setdefault", name, module);
      LOADED.put(name, first);
      return first;
    }
  }

  private static String source(Class<?> neighbour, String name) {
    try (InputStream in = neighbour.getResourceAsStream(name + ".py")) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
