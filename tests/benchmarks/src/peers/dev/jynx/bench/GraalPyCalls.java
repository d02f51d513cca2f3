package dev.jynx.bench;

import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;

/** The workloads through GraalPy's embedding. It is a Python of its own, not CPython. */
final class GraalPyCalls implements Calls {
  private final Context context = start();
  private final Value globals = context.getBindings("python");
  private final Value noop = globals.getMember("noop");
  private final Value add = globals.getMember("add");
  private final Value twice = globals.getMember("twice");
  private final Value upper = globals.getMember("upper");
  private final Value counter = globals.getMember("counter");
  private final Value bump = counter.getMember("bump");
  private final Value total = globals.getMember("total");
  private final Value floats = globals.getMember("floats");
  private final Value totalValues = globals.getMember("total_values");
  private final Value words = globals.getMember("words");
  private final Value enrich = globals.getMember("enrich");
  private final Value fail = globals.getMember("fail");

  private static Context start() {
    Context context =
        Context.newBuilder("python")
            .allowAllAccess(true)
            .option("python.PythonPath", System.getenv("PYTHONPATH"))
            .build();
    context.eval("python", PRELUDE);
    return context;
  }

  @Override
  public void exec(String code) {
    context.eval("python", code);
  }

  @Override
  public void share(String name, Object value) {
    globals.putMember(name, value);
  }

  @Override
  public void shareClass(String name, Class<?> type) {
    globals.putMember(name, context.asValue(type).getMember("static"));
  }

  @Override
  public void noop() {
    noop.executeVoid();
  }

  @Override
  public long add(long a, long b) {
    return add.execute(a, b).asLong();
  }

  @Override
  public double twice(double x) {
    return twice.execute(x).asDouble();
  }

  @Override
  public String upper(String text) {
    return upper.execute(text).asString();
  }

  @Override
  public double scale(double x, double by) {
    throw new Unsupported("no keyword arguments without its separate embedding library");
  }

  @Override
  public long bump(long by) {
    return bump.execute(by).asLong();
  }

  @Override
  public long count() {
    return counter.getMember("n").asLong();
  }

  @Override
  public double total(List<Double> numbers) {
    return total.execute(numbers).asDouble();
  }

  @Override
  public double sumOfFloats() {
    return Calls.sumOfElements(floats.execute().as(List.class));
  }

  @Override
  public double[] floatsAsArray() {
    return floats.execute().as(double[].class);
  }

  @Override
  public long totalValues(Map<String, Long> numbers) {
    return totalValues.execute(numbers).asLong();
  }

  @Override
  public long sumOfWords() {
    return Calls.sumOfEntries(words.execute().as(Map.class));
  }

  @Override
  public double enrichedTotal(Map<String, Object> row) {
    return enrich.execute(row).getHashValue("total").asDouble();
  }

  @Override
  public void fail() {
    fail.executeVoid();
  }

  @Override
  public double arraySum(double[] numbers) {
    throw new Unsupported("it cannot load CPython's NumPy");
  }
}
