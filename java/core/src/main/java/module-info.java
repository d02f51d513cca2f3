/** Runs real CPython 3 inside a JVM. Start with {@link dev.jynx.Python}. */
module dev.jynx {
  requires static transitive org.jspecify;

  exports dev.jynx;
}
