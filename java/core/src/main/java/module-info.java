/** Runs real CPython 3 inside a JVM. Start with {@link dev.jynx.Python}. */
module dev.jynx {
  requires static transitive org.jspecify;
  requires java.scripting;

  exports dev.jynx;

  provides javax.script.ScriptEngineFactory with
      dev.jynx.script.JynxScriptEngineFactory;
}
