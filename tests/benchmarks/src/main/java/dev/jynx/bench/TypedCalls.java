package dev.jynx.bench;

import dev.jynx.PyKeyword;
import dev.jynx.PyObject;
import dev.jynx.Python;
import java.util.List;

/** The rows of the table of interfaces, through Java interfaces. */
final class TypedCalls extends JynxCalls {
  interface Workloads {
    void noop();

    long add(long a, long b);

    String upper(String text);

    double scale(double x, @PyKeyword("by") double by);

    double total(List<Double> numbers);

    List<Double> floats();
  }

  interface Counter {
    long bump(long by);
  }

  private final PyObject module = Python.start().importModule("workloads");
  private final Workloads typed = module.as(Workloads.class);
  private final Counter counter = module.getAttr("counter").as(Counter.class);

  @Override
  public void noop() {
    typed.noop();
  }

  @Override
  public long add(long a, long b) {
    return typed.add(a, b);
  }

  @Override
  public String upper(String text) {
    return typed.upper(text);
  }

  @Override
  public double scale(double x, double by) {
    return typed.scale(x, by);
  }

  @Override
  public long bump(long by) {
    return counter.bump(by);
  }

  @Override
  public double total(List<Double> numbers) {
    return typed.total(numbers);
  }

  @Override
  public double sumOfFloats() {
    return Calls.sumOfElements(typed.floats());
  }
}
