package dev.jynx.jython;

import dev.jynx.PyException;
import dev.jynx.Python;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/** A function in CPython, which is looked up when it is first called. That starts CPython. */
final class Helper {
  private static final Map<String, dev.jynx.PyObject> OWN_MODULES = new HashMap<>();
  private static @Nullable Python python;

  private final String module;
  private final String name;
  private final boolean isOwn;
  private volatile dev.jynx.@Nullable PyObject function;

  private Helper(String module, String name, boolean isOwn) {
    this.module = module;
    this.name = name;
    this.isOwn = isOwn;
  }

  static Helper builtin(String name) {
    return new Helper("builtins", name, false);
  }

  static Helper operator(String name) {
    return new Helper("operator", name, false);
  }

  /** One in a Python file of this package. */
  static Helper own(String module, String name) {
    return new Helper(module, name, true);
  }

  /** Gives the result as Jython sees it, and throws Jython's exceptions. */
  PyObject call(@Nullable Object... arguments) {
    return JythonDialect.INSTANCE.callAsJython(function(), arguments);
  }

  /** Gives the result as Java sees it, and throws Jython's exceptions. */
  dev.jynx.PyObject callForJava(@Nullable Object... arguments) {
    try {
      return function().call(arguments);
    } catch (PyException raised) {
      throw Errors.forJython(raised);
    }
  }

  private dev.jynx.PyObject function() {
    dev.jynx.PyObject known = function;
    if (known == null) {
      known = load(module, isOwn).getAttr(name);
      function = known;
    }
    return known;
  }

  private static synchronized dev.jynx.PyObject load(String module, boolean isOwn) {
    if (python == null) {
      python = Python.builder().stdout(new Output("stdout")).stderr(new Output("stderr")).start();
    }
    Python py = python;
    return isOwn
        ? OWN_MODULES.computeIfAbsent(module, name -> compile(py, name))
        : py.importModule(module);
  }

  private static dev.jynx.PyObject compile(Python py, String name) {
    dev.jynx.PyObject module = py.importModule("types").invoke("ModuleType", "jynx.jython." + name);
    module.setAttr("serve", JythonDialect.INSTANCE.server());
    // Tracebacks leave out the files whose names start like this.
    dev.jynx.PyObject code = py.get("compile").call(source(name), "<jynx.jython>", "exec");
    py.get("exec").call(code, module.getAttr("__dict__"));
    return module;
  }

  private static String source(String module) {
    try (InputStream in = Helper.class.getResourceAsStream(module + ".py")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
