package dev.jynx.bench;

import dev.jynx.PyObject;
import dev.jynx.Python;

/** The process that runs pure_python.py inside Jynx. Argument: REPEATS. */
public final class PurePython {
  private PurePython() {}

  public static void main(String[] args) {
    try (Python py = Python.start()) {
      PyObject time = py.importModule("pure_python").invoke("best_time", Long.valueOf(args[0]));
      System.out.println(Measurement.RESULT + time.asLong());
    }
  }
}
