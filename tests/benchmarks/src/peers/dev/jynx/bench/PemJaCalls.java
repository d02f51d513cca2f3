package dev.jynx.bench;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import pemja.core.PythonInterpreter;
import pemja.core.PythonInterpreterConfig;
import pemja.core.object.PyObject;

/**
 * The workloads through PemJa, which calls by name and caches the last function. It takes a lone
 * Map for keywords unless it is in an array.
 */
final class PemJaCalls implements Functions {
  private final PythonInterpreter pemja = start();
  private final PyObject counter = (PyObject) pemja.get("counter");

  private static PythonInterpreter start() {
    String python = System.getProperty("jynx.python");
    PythonInterpreter pemja =
        new PythonInterpreter(PythonInterpreterConfig.newBuilder().setPythonExec(python).build());
    pemja.exec(PRELUDE);
    // Python cannot iterate PemJa's view of a Map, but the view can copy itself.
    pemja.exec("def total_of_map(m): return total_values(m.to_dict())");
    return pemja;
  }

  @Override
  public void exec(String code) {
    pemja.exec(code);
  }

  @Override
  public void share(String name, Object value) {
    pemja.set(name, value);
  }

  @Override
  public void shareClass(String name, Class<?> type) {
    pemja.exec("import pemja\n%s = pemja.findClass('%s')".formatted(name, type.getName()));
  }

  @Override
  public void noop() {
    pemja.invoke("noop");
  }

  @Override
  public long add(long a, long b) {
    return (Long) pemja.invoke("add", a, b);
  }

  @Override
  public double twice(double x) {
    return (Double) pemja.invoke("twice", x);
  }

  @Override
  public String upper(String text) {
    return (String) pemja.invoke("upper", text);
  }

  @Override
  public double scale(double x, double by) {
    return (Double) pemja.invoke("scale", new Object[] {x}, Map.of("by", by));
  }

  @Override
  public long bump(long by) {
    return (Long) pemja.invokeMethod("counter", "bump", by);
  }

  @Override
  public long count() {
    return (Long) counter.getAttr("n");
  }

  @Override
  public double total(List<Double> numbers) {
    return (Double) pemja.invoke("total", numbers);
  }

  @Override
  public double sumOfFloats() {
    return Calls.sumOfElements((List<?>) pemja.invoke("floats"));
  }

  /** PemJa gives a Python list only as a Java list. */
  @Override
  public double[] floatsAsArray() {
    return ((List<?>) pemja.invoke("floats")).stream().mapToDouble(x -> (Double) x).toArray();
  }

  @Override
  public long totalValues(Map<String, Long> numbers) {
    return (Long) pemja.invoke("total_of_map", new Object[] {numbers});
  }

  @Override
  public long sumOfWords() {
    return Calls.sumOfEntries((Map<?, ?>) pemja.invoke("words"));
  }

  @Override
  public double enrichedTotal(Map<String, Object> row) {
    return Calls.totalField((Map<?, ?>) pemja.invoke("enrich", new Object[] {row}));
  }

  @Override
  public void fail() {
    pemja.invoke("fail");
  }

  @Override
  public double arraySum(double[] numbers) {
    return (Double) pemja.invoke("array_sum", (Object) numbers);
  }

  @Override
  public Function function(String name) {
    return arguments -> pemja.invoke(name, arguments);
  }

  @Override
  public LongFunction<AutoCloseable> handles(String name) {
    return number -> (PyObject) pemja.invoke(name, number);
  }

  @Override
  public boolean converts(Class<?> type) {
    return type == BigDecimal.class;
  }
}
