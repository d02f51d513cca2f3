package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.Mode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates sets of overloads and calls of them, and has both javac and Jynx choose. */
@Tag(Mode.BOTH)
class JavacAgreementTest {
  private static final int SETS = 250;
  private static final int CALLS_A_SET = 12;
  private static final String AMBIGUOUS = "ambiguous";
  private static final String REFUSED = "refused";

  private static final List<String> TYPES =
      List.of(
          ("boolean byte short char int long float double Boolean Integer Long Double Character"
                  + " Number Object Object String CharSequence Comparable Serializable List"
                  + " Collection ArrayList int[] Object[] String[]")
              .split(" "));

  /** One argument, as each language writes it. */
  private record Argument(String java, String python) {}

  private static final List<Argument> ARGUMENTS =
      List.of(
          new Argument("1", "1"),
          new Argument("2", "2"),
          new Argument("1099511627776L", "2**40"),
          new Argument("0.5", "0.5"),
          new Argument("true", "True"),
          new Argument("\"text\"", "'text'"),
          new Argument("null", "None"),
          new Argument("(byte) 1", "cast(1, 'byte')"),
          new Argument("(short) 1", "cast(1, 'short')"),
          new Argument("1L", "cast(1, 'long')"),
          new Argument("'c'", "cast('c', 'char')"),
          new Argument("0.5f", "cast(0.5, 'float')"),
          new Argument("(Integer) 1", "cast(1, 'java.lang.Integer')"),
          new Argument("(Object) \"text\"", "cast('text', 'java.lang.Object')"),
          new Argument("new ArrayList()", "jclass('java.util.ArrayList')()"),
          new Argument("new StringBuilder()", "jclass('java.lang.StringBuilder')()"),
          new Argument("new int[0]", "array('int', 0)"),
          new Argument("new String[0]", "array('java.lang.String', 0)"));

  private final Random random = new Random(4);
  private final List<String> methods = new ArrayList<>();
  private final List<Argument> calls = new ArrayList<>();

  @TempDir Path directory;

  @Test
  void jynxChoosesWhatJavacChoosesAndIsUnsureWhereJavacIs() throws Exception {
    IntStream.range(0, SETS).forEach(this::generate);
    Map<Integer, String> errors = compile(Map.of());
    assertEquals(Map.of(), compile(errors));
    Map<String, Integer> tally = new HashMap<>();
    List<String> disagreements = new ArrayList<>();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {directory.toUri().toURL()});
        Python py = Mode.builder().classLoader(loader).start()) {
      py.exec(
          """
          from jynx import array, cast, jclass
          Sets = jclass('Sets')
          def outcome(call):
              try:
                  first = eval('Sets.' + call)
              except TypeError as error:
                  return 'ambiguous' if 'ambiguous' in str(error) else str(error)
              assert eval('Sets.' + call) == first
              return first
          """);
      PyObject outcome = py.get("outcome");
      Class<?> compiled = loader.loadClass("Calls");
      for (int i = 0; i < calls.size(); i++) {
        String error = errors.get(i);
        tally.merge(error == null ? "chosen" : error, 1, Integer::sum);
        // Where javac finds no overload, Jynx goes on to conversions that Java lacks.
        if (!REFUSED.equals(error)) {
          Object expected = error != null ? error : compiled.getMethod("call" + i).invoke(null);
          String actual = outcome.call(calls.get(i).python()).asString();
          if (!expected.equals(actual)) {
            disagreements.add(calls.get(i).java() + ": javac " + expected + ", Jynx " + actual);
          }
        }
      }
    }
    assertEquals(List.of(), disagreements);
    assertTrue(tally.get("chosen") > 1000 && tally.get(AMBIGUOUS) > 100, tally::toString);
  }

  private <T> List<T> pick(List<T> from, int count) {
    return random.ints(count, 0, from.size()).mapToObj(from::get).collect(Collectors.toList());
  }

  private void generate(int set) {
    int arity = 1 + set % 2;
    Set<String> erasures = new HashSet<>();
    for (int i = 0; i < 12 * arity; i++) {
      boolean isVarargs = random.nextInt(4) == 0;
      List<String> types = pick(TYPES, isVarargs ? 1 + random.nextInt(2) : arity);
      if (isVarargs) {
        types.add(types.remove(types.size() - 1) + "...");
      }
      String signature = String.join(", ", types);
      if (erasures.add(signature.replace("...", "[]"))) {
        String parameters =
            IntStream.range(0, types.size())
                .mapToObj(at -> types.get(at) + " p" + at)
                .collect(Collectors.joining(", "));
        methods.add(
            "public static String m%d(%s) { return \"%s\"; }"
                .formatted(set, parameters, signature));
      }
    }
    for (int i = 0; i < CALLS_A_SET; i++) {
      List<Argument> given = pick(ARGUMENTS, i < CALLS_A_SET - 2 ? arity : random.nextInt(4));
      String start = "m" + set + "(";
      calls.add(
          new Argument(
              given.stream().map(Argument::java).collect(Collectors.joining(", ", start, ")")),
              given.stream().map(Argument::python).collect(Collectors.joining(", ", start, ")"))));
    }
  }

  /** Compiles all calls but the skipped ones, each on its own line, and returns their errors. */
  private Map<Integer, String> compile(Map<Integer, String> skipped) throws IOException {
    String header = "import java.io.*; import java.util.*; public class %s {\n";
    StringBuilder callers = new StringBuilder(header.formatted("Calls"));
    for (int i = 0; i < calls.size(); i++) {
      String line = "public static String call%d() { return Sets.%s; }\n";
      callers.append(skipped.containsKey(i) ? "\n" : line.formatted(i, calls.get(i).java()));
    }
    String sets = header.formatted("Sets") + String.join("\n", methods) + "}";
    Path[] sources = {
      Files.writeString(directory.resolve("Sets.java"), sets),
      Files.writeString(directory.resolve("Calls.java"), callers + "}")
    };
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
      List<String> options = List.of("-proc:none", "-nowarn", "-Xmaxerrs", "100000");
      javac
          .getTask(null, files, diagnostics, options, null, files.getJavaFileObjects(sources))
          .call();
    }
    Map<Integer, String> errors = new HashMap<>();
    for (Diagnostic<?> found : diagnostics.getDiagnostics()) {
      if (found.getKind() == Diagnostic.Kind.ERROR) {
        boolean isAmbiguous = found.getCode().equals("compiler.err.ref.ambiguous");
        errors.putIfAbsent((int) found.getLineNumber() - 2, isAmbiguous ? AMBIGUOUS : REFUSED);
      }
    }
    return errors;
  }
}
