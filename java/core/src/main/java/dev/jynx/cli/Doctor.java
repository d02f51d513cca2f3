package dev.jynx.cli;

import dev.jynx.PyException;
import dev.jynx.Python;
import dev.jynx.PythonStartException;
import dev.jynx.internal.start.Diagnosis;

/** Takes start-up one step at a time, and prints what each step found. */
final class Doctor {
  private Doctor() {}

  /** Returns the exit status: 0 if Python starts and can load extension modules. */
  static int examine() {
    show("Jynx", Diagnosis.version());
    show("Java", Runtime.version() + " in " + System.getProperty("java.home"));
    try {
      Diagnosis.report(Doctor::show);
      try (Python py = Python.start()) {
        show("Started", py.importModule("sys").getAttr("version").asString());
        // On most builds these are shared libraries, which need libpython's symbols.
        py.exec("import _ctypes, _decimal, _json");
        String advice = py.importModule("jynx._libraries").invoke("check").asString();
        if (!advice.isEmpty()) {
          show("Warning", advice);
        }
      }
    } catch (PythonStartException e) {
      show("Problem", String.valueOf(e.getMessage()));
      return 1;
    } catch (PyException e) {
      show("Problem", "Python starts, but its standard library is incomplete: " + e.getMessage());
      return 1;
    }
    System.out.println("No problem found.");
    return 0;
  }

  private static void show(String label, String finding) {
    System.out.printf("%-12s %s%n", label, finding);
  }
}
