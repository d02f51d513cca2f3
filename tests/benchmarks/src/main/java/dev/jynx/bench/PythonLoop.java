package dev.jynx.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The rows whose loop is started from Python or Jython, and is long enough to hide that start. */
@State(Scope.Thread)
public class PythonLoop {
  private static final int ELEMENTS = 1000;

  Namespace python;
  private String loop = "";

  @Setup
  public void startAndCheck() throws ReflectiveOperationException, IOException {
    python = Measurement.namespace();
    check(Measurement.job());
  }

  /** Runs the job's loop once. */
  void check(Job job) throws IOException {
    if (job.via().isLoop()) {
      loop = throughInterface(job);
    } else if (job.work() instanceof Row row) {
      loop = crossing(row, job.operations());
    } else {
      python.exec("import loops");
      python.share("callee", new Callee());
      loop = "loops.%s(callee, %s)".formatted(job.work().id(), job.operations());
    }
    run(); // The loops of loops.py and calls.py check their own answers.
  }

  private String crossing(Row row, int operations) {
    python.exec("from workloads import *\nfrom answers import *");
    return switch (row) {
      case PY_STATIC -> {
        python.shareClass("Callee", Callee.class);
        python.exec("check_static(Callee)");
        yield "call_static(Callee, " + operations + ")";
      }
      case PY_STRING -> {
        python.share("callee", new Callee());
        python.exec("check_string(callee)");
        yield "call_string(callee, " + operations + ")";
      }
      case PY_ITER -> {
        python.share("numbers", Callee.numbers(ELEMENTS));
        python.exec("check_iteration(numbers)");
        yield "iterate(numbers, " + operations / ELEMENTS + ")";
      }
      case PY_NEW -> {
        python.shareClass("Callee", Callee.class);
        python.exec("check_construction(Callee)");
        yield "construct(Callee, " + operations + ")";
      }
      default -> throw new IllegalArgumentException(row + " has no check");
    };
  }

  private String throughInterface(Job job) throws IOException {
    // As text, because Jython would get CPython's module from an import.
    python.exec(Files.readString(Path.of(System.getProperty("bench.sources"), "python/calls.py")));
    python.exec("import workloads");
    python.share("java_workloads", new JavaWorkloads());
    python.share("streams", new Streams());
    String call =
        switch (job.via()) {
          case JYTHON -> "%s(workloads, %s)";
          case TO_JAVA -> "%s(java_workloads, %s)";
          default -> "in_stream(streams, workloads, '%s', %s)";
        };
    return String.format(call, job.work().id(), job.operations());
  }

  @Benchmark
  public void run() {
    python.exec(loop);
  }
}
