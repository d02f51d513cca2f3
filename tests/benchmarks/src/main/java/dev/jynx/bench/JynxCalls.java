package dev.jynx.bench;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/** The workloads through Jynx. Results are left to the collector, as most callers leave them. */
class JynxCalls implements Functions {
  private final Python py = start();
  private final PyObject noop = py.get("noop");
  private final PyObject add = py.get("add");
  private final PyObject twice = py.get("twice");
  private final PyObject upper = py.get("upper");
  private final PyObject scale = py.get("scale");
  private final PyObject counter = py.get("counter");
  private final PyObject total = py.get("total");
  private final PyObject floats = py.get("floats");
  private final PyObject totalValues = py.get("total_values");
  private final PyObject words = py.get("words");
  private final PyObject enrich = py.get("enrich");
  private final PyObject fail = py.get("fail");
  private final PyObject arraySum = py.get("array_sum");

  static long firstResult(String expression) {
    return Python.start().eval(expression).asLong();
  }

  private static Python start() {
    Python py = Python.start();
    py.exec(PRELUDE);
    return py;
  }

  @Override
  public void exec(String code) {
    py.exec(code);
  }

  @Override
  public void share(String name, Object value) {
    py.set(name, value instanceof List ? Py.wrap(value) : value);
  }

  @Override
  public void shareClass(String name, Class<?> type) {
    py.exec("import jynx\n%s = jynx.jclass('%s')".formatted(name, type.getName()));
  }

  @Override
  public void noop() {
    noop.call();
  }

  @Override
  public long add(long a, long b) {
    return add.call(a, b).asLong();
  }

  @Override
  public double twice(double x) {
    return twice.call(x).asDouble();
  }

  @Override
  public String upper(String text) {
    return upper.call(text).asString();
  }

  @Override
  public double scale(double x, double by) {
    return scale.call(x, Py.kw("by", by)).asDouble();
  }

  @Override
  public long bump(long by) {
    return counter.invoke("bump", by).asLong();
  }

  @Override
  public long count() {
    return counter.getAttr("n").asLong();
  }

  @Override
  public double total(List<Double> numbers) {
    return total.call(numbers).asDouble();
  }

  @Override
  public double sumOfFloats() {
    return Calls.sumOfElements((List<?>) floats.call());
  }

  @Override
  public double[] floatsAsArray() {
    return floats.call().as(double[].class);
  }

  @Override
  public long totalValues(Map<String, Long> numbers) {
    return totalValues.call(numbers).asLong();
  }

  @Override
  public long sumOfWords() {
    return Calls.sumOfEntries((Map<?, ?>) words.call());
  }

  @Override
  public double enrichedTotal(Map<String, Object> row) {
    return Calls.totalField((Map<?, ?>) enrich.call(row));
  }

  @Override
  public void fail() {
    fail.call();
  }

  /** Passes a copy, because no peer writes changes back either. */
  @Override
  public double arraySum(double[] numbers) {
    return arraySum.call(Py.copy(numbers)).asDouble();
  }

  @Override
  @SuppressWarnings("NullAway") // Only many_types gets None, and it expects that.
  public Function function(String name) {
    PyObject function = py.get(name);
    return arguments -> function.call(arguments).toJava();
  }

  @Override
  public LongFunction<AutoCloseable> handles(String name) {
    PyObject function = py.get(name);
    return function::call;
  }

  @Override
  public boolean converts(Class<?> type) {
    return true;
  }

  @Override
  public LongUnaryOperator operator(String name) {
    return py.get(name).as(LongUnaryOperator.class);
  }
}
