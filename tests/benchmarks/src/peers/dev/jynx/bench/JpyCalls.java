package dev.jynx.bench;

import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jpy.PyDictWrapper;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/**
 * The workloads through jpy, each by its typed or its untyped call, whichever is faster. It gives
 * Java collections no Python protocol, so a map is put into a dict first.
 */
final class JpyCalls implements Functions {
  private static final String NO_LISTS = "Python cannot iterate a Java List";
  private static final Class<?>[] NO_TYPES = {};
  private static final Object[] NO_ARGUMENTS = {};

  private final PyModule main = start();
  private final PyModule builtins = PyModule.getBuiltins();
  private final PyObject counter = main.getAttribute("counter");

  private static PyModule start() {
    PyLib.startPython();
    PyObject.executeCode(PRELUDE, PyInputMode.SCRIPT).close();
    return PyModule.getMain();
  }

  private PyObject toDict(Map<String, ?> map) {
    PyObject dict = builtins.call("dict");
    PyDictWrapper entries = dict.asDict();
    map.forEach(entries::putObject);
    return dict;
  }

  @Override
  public void exec(String code) {
    PyObject.executeCode(code, PyInputMode.SCRIPT).close();
  }

  @Override
  public void share(String name, Object value) {
    if (value instanceof List) {
      throw new Unsupported(NO_LISTS);
    }
    main.setAttribute(name, value);
  }

  @Override
  public void shareClass(String name, Class<?> type) {
    exec("import jpy\n%s = jpy.get_type('%s')".formatted(name, type.getName()));
  }

  @Override
  public void noop() {
    main.call(Object.class, "noop", NO_TYPES, NO_ARGUMENTS);
  }

  @Override
  public long add(long a, long b) {
    try (PyObject result = main.call("add", a, b)) {
      return result.getLongValue();
    }
  }

  @Override
  public double twice(double x) {
    try (PyObject result = main.call("twice", x)) {
      return result.getDoubleValue();
    }
  }

  @Override
  public String upper(String text) {
    try (PyObject result = main.call("upper", text)) {
      return result.getStringValue();
    }
  }

  @Override
  public double scale(double x, double by) {
    throw new Unsupported("no keyword arguments");
  }

  @Override
  public long bump(long by) {
    try (PyObject result = counter.call("bump", by)) {
      return result.getLongValue();
    }
  }

  @Override
  public long count() {
    return counter.getAttribute("n", Long.class);
  }

  @Override
  public double total(List<Double> numbers) {
    throw new Unsupported(NO_LISTS);
  }

  @Override
  public double sumOfFloats() {
    double sum = 0;
    try (PyObject floats = main.call("floats")) {
      for (PyObject element : floats.asList()) {
        try (element) {
          sum += element.getDoubleValue();
        }
      }
    }
    return sum;
  }

  @Override
  public double[] floatsAsArray() {
    return main.call(double[].class, "floats", NO_TYPES, NO_ARGUMENTS);
  }

  @Override
  public long totalValues(Map<String, Long> numbers) {
    try (PyObject dict = toDict(numbers)) {
      return main.call(Long.class, "total_values", PyObject.class, dict);
    }
  }

  @Override
  public long sumOfWords() {
    long sum = 0;
    try (PyObject words = main.call("words")) {
      for (Map.Entry<PyObject, PyObject> word : words.asDict().entrySet()) {
        try (PyObject key = word.getKey();
            PyObject value = word.getValue()) {
          sum += key.getStringValue().length() + value.getLongValue();
        }
      }
    }
    return sum;
  }

  @Override
  public double enrichedTotal(Map<String, Object> row) {
    try (PyObject dict = toDict(row);
        PyObject enriched = main.call("enrich", dict)) {
      return enriched.call(Double.class, "__getitem__", String.class, "total");
    }
  }

  @Override
  public void fail() {
    main.call("fail");
  }

  @Override
  public double arraySum(double[] numbers) {
    return main.call(Double.class, "array_sum", double[].class, numbers);
  }

  @Override
  public Function function(String name) {
    return arguments -> {
      try (PyObject result = main.call(name, arguments)) {
        return result == null ? null : result.getObjectValue();
      }
    };
  }

  @Override
  public LongFunction<AutoCloseable> handles(String name) {
    return number -> main.call(name, number);
  }
}
