package dev.jynx.bench;

/** A column of the table. */
enum Bridge implements Named {
  JYNX("Jynx", "", ""),
  JEP("Jep", "jep", "4.3.2"),
  JPY("jpy", "jpy", "2.2.0"),
  PEMJA("PemJa", "pemja", "0.6.3"),
  JPYPE("JPype", "jpype1", "1.8.1"),
  PY4J("Py4J", "py4j", "0.10.9.9"),
  /** From Maven Central, in the version that the build's catalog names. */
  GRAALPY("GraalPy", "", System.getProperty("bench.graalpy.version", ""));

  final String title;
  private final String pypiName;
  final String version;

  Bridge(String title, String pypiName, String version) {
    this.title = title;
    this.pypiName = pypiName;
    this.version = version;
  }

  String requirement() {
    return pypiName + "==" + version;
  }

  String heading() {
    return (title + " " + version).strip();
  }

  /** The others are slow to measure, and count for no ratio. */
  boolean isCPythonInProcess() {
    return this != PY4J && this != GRAALPY;
  }

  boolean takesPartIn(Work work) {
    if (work instanceof Input input && !(isCPythonInProcess() && input.suits(this))) {
      return false;
    }
    return this != JPYPE || work.pythonCallsJava(); // JPype does not embed Python.
  }

  /** The simple name of its {@link Calls}, which for a peer is compiled only at run time. */
  String adapterName() {
    return Character.toUpperCase(title.charAt(0)) + title.substring(1) + "Calls";
  }

  Class<? extends Calls> adapter() throws ClassNotFoundException {
    return Class.forName(Bridge.class.getPackageName() + "." + adapterName())
        .asSubclass(Calls.class);
  }

  /** Starts this bridge's Python in the current JVM. */
  Calls start() throws ReflectiveOperationException {
    return adapter().getDeclaredConstructor().newInstance();
  }
}
