package dev.jynx.bench;

import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import jep.Interpreter;
import jep.NDArray;
import jep.SharedInterpreter;
import jep.python.PyCallable;
import jep.python.PyObject;

/** The workloads through Jep, which takes a lone Map for keywords unless it is in an array. */
final class JepCalls implements Functions {
  private final Interpreter jep = start();
  private final PyCallable noop = callable("noop");
  private final PyCallable add = callable("add");
  private final PyCallable twice = callable("twice");
  private final PyCallable upper = callable("upper");
  private final PyCallable scale = callable("scale");
  private final PyCallable bump = callable("counter.bump");
  private final PyObject counter = jep.getValue("counter", PyObject.class);
  private final PyCallable total = callable("total");
  private final PyCallable floats = callable("floats");
  private final PyCallable totalValues = callable("total_values");
  private final PyCallable words = callable("words");
  private final PyCallable enrich = callable("enrich");
  private final PyCallable fail = callable("fail");
  private final PyCallable arraySum = callable("array_sum");

  static long firstResult(String expression) {
    return new SharedInterpreter().getValue(expression, Long.class);
  }

  private static Interpreter start() {
    Interpreter jep = new SharedInterpreter();
    jep.exec(PRELUDE);
    return jep;
  }

  private PyCallable callable(String expression) {
    return jep.getValue(expression, PyCallable.class);
  }

  @Override
  public void exec(String code) {
    jep.exec(code);
  }

  @Override
  public void share(String name, Object value) {
    jep.set(name, value);
  }

  @Override
  public void shareClass(String name, Class<?> type) {
    jep.exec("import jep\n%s = jep.findClass('%s')".formatted(name, type.getName()));
  }

  @Override
  public void noop() {
    noop.call();
  }

  @Override
  public long add(long a, long b) {
    return (Long) add.call(a, b);
  }

  @Override
  public double twice(double x) {
    return (Double) twice.call(x);
  }

  @Override
  public String upper(String text) {
    return (String) upper.call(text);
  }

  @Override
  public double scale(double x, double by) {
    return (Double) scale.call(new Object[] {x}, Map.of("by", by));
  }

  @Override
  public long bump(long by) {
    return (Long) bump.call(by);
  }

  @Override
  public long count() {
    return (Long) counter.getAttr("n");
  }

  @Override
  public double total(List<Double> numbers) {
    return (Double) total.call(numbers);
  }

  @Override
  public double sumOfFloats() {
    return Calls.sumOfElements((List<?>) floats.call());
  }

  @Override
  public double[] floatsAsArray() {
    return floats.callAs(double[].class);
  }

  @Override
  public long totalValues(Map<String, Long> numbers) {
    return (Long) totalValues.call(new Object[] {numbers});
  }

  @Override
  public long sumOfWords() {
    return Calls.sumOfEntries((Map<?, ?>) words.call());
  }

  @Override
  public double enrichedTotal(Map<String, Object> row) {
    return Calls.totalField((Map<?, ?>) enrich.call(new Object[] {row}));
  }

  @Override
  public void fail() {
    fail.call();
  }

  @Override
  public double arraySum(double[] numbers) {
    return (Double) arraySum.call(new NDArray<>(numbers));
  }

  @Override
  public Function function(String name) {
    return callable(name)::call;
  }

  @Override
  public LongFunction<AutoCloseable> handles(String name) {
    PyCallable function = callable(name);
    return number -> function.callAs(PyObject.class, number);
  }
}
