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
  private final Python py;
  private final PyObject noop;
  private final PyObject add;
  private final PyObject twice;
  private final PyObject upper;
  private final PyObject scale;
  private final PyObject counter;
  private final PyObject total;
  private final PyObject floats;
  private final PyObject totalValues;
  private final PyObject words;
  private final PyObject enrich;
  private final PyObject fail;
  private final PyObject arraySum;

  static long firstResult(String expression) {
    return Python.start().eval(expression).asLong();
  }

  JynxCalls() {
    this(Python.builder());
  }

  JynxCalls(Python.Builder settings) {
    py = settings.start();
    py.exec(PRELUDE);
    noop = py.get("noop");
    add = py.get("add");
    twice = py.get("twice");
    upper = py.get("upper");
    scale = py.get("scale");
    counter = py.get("counter");
    total = py.get("total");
    floats = py.get("floats");
    totalValues = py.get("total_values");
    words = py.get("words");
    enrich = py.get("enrich");
    fail = py.get("fail");
    arraySum = py.get("array_sum");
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
