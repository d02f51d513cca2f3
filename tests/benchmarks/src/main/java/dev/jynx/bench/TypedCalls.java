package dev.jynx.bench;

import dev.jynx.PyKeyword;
import dev.jynx.Python;
import java.util.Arrays;
import org.openjdk.jmh.runner.RunnerException;

/** Jynx's workloads, with the plain calls made through an interface. */
public final class TypedCalls extends JynxCalls {
  interface Workloads {
    void noop();

    long add(long a, long b);

    double twice(double x);

    String upper(String text);

    double scale(double x, @PyKeyword("by") double by);
  }

  private final Workloads typed = Python.start().importModule("workloads").as(Workloads.class);

  TypedCalls() {}

  /** Arguments: whether to use this class, then those of {@link Measurement}. */
  public static void main(String[] args) throws RunnerException {
    System.setProperty(Measurement.TYPED, args[0]);
    Measurement.main(Arrays.copyOfRange(args, 1, args.length));
  }

  @Override
  public void noop() {
    typed.noop();
  }

  @Override
  public long add(long a, long b) {
    return typed.add(a, b);
  }

  @Override
  public double twice(double x) {
    return typed.twice(x);
  }

  @Override
  public String upper(String text) {
    return typed.upper(text);
  }

  @Override
  public double scale(double x, double by) {
    return typed.scale(x, by);
  }
}
