/** Runs real CPython 3 inside a JVM. Start with {@link dev.jynx.Python}. */
module dev.jynx {
  // Not transitive, or every module that requires this one would need JSpecify to compile.
  requires static org.jspecify;
  // Only for jynx.dbapi, whose driver requires it.
  requires static java.sql;
  // Only for an annotation that Kotlin's compiler reads.
  requires static kotlin.stdlib;
  // For those who watch, if the JVM has them.
  requires static java.management;
  requires static jdk.jfr;
  requires java.scripting;

  exports dev.jynx;
  exports dev.jynx.spi;

  uses dev.jynx.spi.DataClass.Finder;
  uses dev.jynx.spi.MethodAdapter.Finder;

  provides javax.script.ScriptEngineFactory with
      dev.jynx.script.JynxScriptEngineFactory;
}
