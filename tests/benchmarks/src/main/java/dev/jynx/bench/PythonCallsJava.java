package dev.jynx.bench;

import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The rows in which Python calls Java. The loop is in Python, and long enough to hide its start.
 */
@State(Scope.Thread)
@OperationsPerInvocation(PythonCallsJava.OPERATIONS)
public class PythonCallsJava {
  static final int OPERATIONS = 50_000;

  private final List<Double> numbers = Callee.numbers(1000);
  private Namespace python;

  @Setup
  public void startAndCheck() throws ReflectiveOperationException {
    python = Measurement.namespace();
    python.exec("from workloads import *\nfrom answers import *");
    Row row = Measurement.row();
    switch (row) {
      case PY_STATIC -> {
        python.shareClass("Callee", Callee.class);
        python.exec("check_static(Callee)");
      }
      case PY_STRING -> {
        python.share("callee", new Callee());
        python.exec("check_string(callee)");
      }
      case PY_ITER -> {
        python.share("numbers", numbers);
        python.exec("check_iteration(numbers)");
      }
      case PY_NEW -> {
        python.shareClass("Callee", Callee.class);
        python.exec("check_construction(Callee)");
      }
      default -> throw new IllegalArgumentException(row + " has no check");
    }
  }

  @Benchmark
  public void py_static() {
    python.exec("call_static(Callee, " + OPERATIONS + ")");
  }

  @Benchmark
  public void py_string() {
    python.exec("call_string(callee, " + OPERATIONS + ")");
  }

  @Benchmark
  public void py_iter() {
    python.exec("iterate(numbers, " + OPERATIONS / numbers.size() + ")");
  }

  @Benchmark
  public void py_new() {
    python.exec("construct(Callee, " + OPERATIONS + ")");
  }
}
