package dev.jynx.bench;

/** One bridge's Python globals: all that the rows in which Python calls Java need. */
public interface Namespace {
  void exec(String code);

  /** Binds a name to a Java object itself, never to a copy. */
  void share(String name, Object value);

  /** Binds a name to a Java class, in the form that Python can call and construct. */
  void shareClass(String name, Class<?> type);
}
