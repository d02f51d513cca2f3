package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PySystemExit;
import dev.jynx.Python;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Machine;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.script.Bindings;
import javax.script.Compilable;
import javax.script.CompiledScript;
import javax.script.Invocable;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import javax.script.SimpleBindings;
import javax.script.SimpleScriptContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The JSR-223 engine keeps the contracts of {@code javax.script}. */
@Timeout(120)
class ScriptEngineTest {
  private final ScriptEngineManager manager = new ScriptEngineManager();
  private final ScriptEngine engine = manager.getEngineByName("jynx");
  private final Invocable invocable = (Invocable) engine;

  @Test
  void hostsFindItByEitherNameAndByExtension() {
    assertSame(engine.getFactory(), manager.getEngineByName("python3").getFactory());
    assertSame(engine.getFactory(), manager.getEngineByExtension("py").getFactory());
    for (String type : List.of("text/x-python", "text/x-python3", "application/x-python")) {
      assertSame(engine.getFactory(), manager.getEngineByMimeType(type).getFactory());
    }
    assertEquals("python", engine.getFactory().getLanguageName());
  }

  @Test
  void theValueIsThatOfTheLastExpression() throws Exception {
    assertEquals(6L, engine.eval("def f(n):\n    return n * 2\nf(3)"));
    assertEquals("é\0", engine.eval(new StringReader("\ufeffx = 'é\0'\r\nx\r\n")));
    assertNull(engine.eval("y = 1"));
    assertNull(engine.eval(""));
  }

  @Test
  void bindingsAndGlobalsFollowEachOther() throws Exception {
    engine.put("a", 2);
    engine.put("gone", 0);
    engine.eval("b = a + 1\ndel gone\ndef read(): return a");
    engine.put("a", 10);

    assertEquals(3L, engine.get("b"));
    assertFalse(engine.getBindings(ScriptContext.ENGINE_SCOPE).containsKey("gone"));
    assertEquals(10L, engine.eval("read()"));
    assertEquals(Integer.valueOf(10), engine.get("a"));
    engine.getBindings(ScriptContext.ENGINE_SCOPE).remove("b");
    assertEquals(false, engine.eval("'b' in globals()"));
  }

  @Test
  void aNameThatIsReboundToAnEqualValueOrDeletedOutOfOrderComesOut() throws Exception {
    engine.put("__given", 1);
    engine.eval("a = b = c = d = 1; __own = 1");
    engine.eval("del a; a = True; del c; d = 1.0; e = None; __given = 2; del __own");

    Bindings bindings = engine.getBindings(ScriptContext.ENGINE_SCOPE);
    assertEquals(
        Set.of("dev.jynx.scope", "__given", "a", "b", "d", "e"), Set.copyOf(bindings.keySet()));
    assertEquals(
        List.of(true, 1L, 1.0, 2L), Stream.of("a", "b", "d", "__given").map(engine::get).toList());
  }

  @Test
  void aHiddenGlobalShowsAgainAndAFailedBindingIsTriedAgain() throws Exception {
    manager.put("x", "outer");
    engine.put("x", null);
    assertNull(engine.eval("x"));
    engine.getBindings(ScriptContext.ENGINE_SCOPE).remove("x");
    assertEquals("outer", engine.eval("x"));

    engine.put("bad", Py.kw("no", "value"));
    engine.put("x", "inner");
    assertThrows(ScriptException.class, () -> engine.eval("x"));
    assertThrows(ScriptException.class, () -> engine.eval("x"));
    engine.getBindings(ScriptContext.ENGINE_SCOPE).remove("bad");
    assertEquals("inner", engine.eval("x"));
  }

  @Test
  void repeatedTextUsesTheBindingsAndTheFileNameOfEachCall() throws Exception {
    for (String name : List.of("first.py", "second.py")) {
      Bindings own = new SimpleBindings();
      own.put(ScriptEngine.FILENAME, name);
      own.put("n", name.length());

      assertEquals((long) name.length(), engine.eval("n", own));
      assertEquals(name, engine.eval("(lambda: 0).__code__.co_filename", own));
    }
  }

  @Test
  void recentScriptsStayCompiledWithinBounds() throws Exception {
    String source = "seen.append(__import__('sys')._getframe().f_code); seen[-1] is seen[-2]";
    engine.eval("seen = [None]");
    assertEquals(List.of(false, true), List.of(engine.eval(source), engine.eval(source)));

    for (int i = 0; i < 256; i++) {
      engine.eval(Integer.toString(i));
    }
    assertEquals(List.of(false, true), List.of(engine.eval(source), engine.eval(source)));

    engine.eval("#" + "a".repeat(600_000));
    engine.eval("#" + "b".repeat(600_000));
    assertEquals(false, engine.eval(source));
  }

  @Test
  void anInvocationFindsTheCurrentFunctionAndPassesAnyKeyword() throws Exception {
    engine.eval("def f(**given):\n  global f\n  f = len\n  return ' '.join(given)");

    assertEquals("self name", invocable.invokeFunction("f", Py.kw("self", 1), Py.kw("name", 2)));
    assertEquals(3L, invocable.invokeFunction("f", "abc"));
    engine.getBindings(ScriptContext.ENGINE_SCOPE).remove("f");
    assertThrows(NoSuchMethodException.class, () -> invocable.invokeFunction("f"));
  }

  @Test
  void theEngineScopeHidesTheGlobalScopeAndTakesAssignments() throws Exception {
    manager.put("shared", 1);
    assertEquals(2L, engine.eval("shared += 1; shared"));

    assertEquals(1, manager.get("shared"));
    assertEquals(2L, engine.get("shared"));
    assertEquals(1L, manager.getEngineByName("jynx").eval("shared"));
  }

  @Test
  void eachBindingsHasGlobalsOfItsOwnEvenWhenCopied() throws Exception {
    Bindings first = engine.createBindings();
    engine.eval("x = 1", first);
    Bindings second = new SimpleBindings();
    second.putAll(first);
    engine.eval("x += 1", second);

    assertEquals(List.of(1L, 2L), List.of(engine.eval("x", first), engine.eval("x", second)));
    assertNull(engine.get("x"));
  }

  @Test
  void aBoundListIsARealListThatStaysInStepAcrossNestedCalls() throws Exception {
    List<Integer> numbers = new ArrayList<>(List.of(1));
    engine.put("numbers", numbers);
    engine.put("engine", engine);
    engine.eval("numbers.append(2); engine.eval('numbers.append(3)'); numbers.append(4)");
    numbers.add(5);

    assertEquals("[1, 2, 3, 4, 5]", engine.eval("import json; json.dumps(numbers)"));
    assertSame(numbers, engine.get("numbers"));
  }

  @Test
  void severalBoundCollectionsAreWrittenBackEvenUnderAnotherName() throws Exception {
    List<Object> first = new ArrayList<>();
    List<Object> second = new ArrayList<>();
    engine.put("first", first);
    engine.put("second", second);
    engine.eval("first.append(1); second.append(2); __kept = first");
    engine.eval("__kept.append(3); second.append(4)");

    assertEquals(List.of(List.of(1L, 3L), List.of(2L, 4L)), List.of(first, second));
  }

  @Test
  void wrappedCollectionsAndThoseThatAScriptMadeKeepTheirJavaMethods() throws Exception {
    List<String> names = new ArrayList<>();
    engine.put("names", Py.wrap(names));
    engine.eval("from java.util import ArrayList; own = ArrayList()");
    engine.eval("own.add('a'); names.addAll(own)");

    assertEquals(List.of("a"), names);
  }

  @Test
  void scriptsUseTheContextsWritersAndReader() throws Exception {
    ScriptContext context = new SimpleScriptContext();
    context.setWriter(new StringWriter());
    context.setErrorWriter(new StringWriter());
    context.setReader(new StringReader("Ada\n😀é!\nrest\nof it"));
    engine.eval(
        """
        import sys, threading
        print(input('Name? '), sys.stdin.read(2), next(sys.stdin), end='')
        worker = threading.Thread(target=lambda: print('warning', file=sys.stderr))
        worker.start(); worker.join()
        """,
        context);

    assertEquals("Name? Ada 😀é !\n", context.getWriter().toString());
    assertEquals("warning\n", context.getErrorWriter().toString());
    assertEquals('r', context.getReader().read());
    assertEquals("est\nof it", engine.eval("sys.stdin.read()", context));
  }

  @Test
  void oneCompiledScriptServesManyThreadsEachWithItsContext() throws Exception {
    CompiledScript script =
        ((Compilable) engine).compile("import time; time.sleep(0.01); print(n); n * n");
    List<Callable<String>> jobs =
        IntStream.range(0, 16).<Callable<String>>mapToObj(n -> () -> runWith(script, n)).toList();
    ExecutorService pool = Executors.newFixedThreadPool(8);
    List<Future<String>> results = pool.invokeAll(jobs);
    pool.shutdown();

    for (int n = 0; n < jobs.size(); n++) {
      assertEquals(n * n + " " + n + "\n", results.get(n).get());
    }
  }

  private static String runWith(CompiledScript script, int n) throws ScriptException {
    ScriptContext context = new SimpleScriptContext();
    context.setWriter(new StringWriter());
    context.setAttribute("n", n, ScriptContext.ENGINE_SCOPE);
    return script.eval(context) + " " + context.getWriter();
  }

  @Test
  void functionsAndMethodsAreInvokedByName() throws Exception {
    Object counter =
        engine.eval(
            """
            import collections
            def add(a, b=1): return a + b
            def broken(): return None.missing
            collections.Counter('aab')
            """);

    assertEquals(5L, invocable.invokeFunction("add", 2, Py.kw("b", 3)));
    assertEquals(2L, invocable.invokeMethod(counter, "get", "a"));
    assertThrows(NoSuchMethodException.class, () -> invocable.invokeFunction("collections"));
    assertThrows(NoSuchMethodException.class, () -> invocable.invokeMethod(counter, "missing"));
    assertThrows(ScriptException.class, () -> invocable.invokeFunction("broken"));
    assertThrows(IllegalArgumentException.class, () -> invocable.invokeMethod(null, "get"));
  }

  interface Pricing {
    List<Integer> prices(int count);
  }

  @Test
  void globalsOrAnObjectImplementAnInterface() throws Exception {
    assertNull(invocable.getInterface(Pricing.class));
    assertThrows(IllegalArgumentException.class, () -> invocable.getInterface(String.class));

    engine.getContext().setWriter(new StringWriter());
    engine.eval("def prices(count): print('asked'); return [unit] * count");
    Pricing globals = invocable.getInterface(Pricing.class);
    Object object = engine.eval("class Free:\n  def prices(self, n): return [0] * n\nFree()");
    engine.put("unit", 7);

    assertEquals(List.of(7, 7), globals.prices(2));
    assertEquals("asked\n", engine.getContext().getWriter().toString());
    assertEquals(List.of(0), invocable.getInterface(object, Pricing.class).prices(1));
  }

  @Test
  void anErrorNamesItsFileAndLineAndKeepsEarlierAssignments() {
    engine.put(ScriptEngine.FILENAME, "rules.py");
    ScriptException raised =
        assertThrows(ScriptException.class, () -> engine.eval("x = 1\ndef f():\n  1 / 0\nf()"));
    ScriptException syntax =
        assertThrows(ScriptException.class, () -> ((Compilable) engine).compile("\nx = )"));

    assertContains(raised.getMessage(), "ZeroDivisionError", "rules.py at line number 3");
    assertInstanceOf(PyException.class, raised.getCause());
    assertEquals(1L, engine.get("x"));
    assertEquals(List.of(2, 5), List.of(syntax.getLineNumber(), syntax.getColumnNumber()));
    assertInstanceOf(
        PySystemExit.class,
        assertThrows(ScriptException.class, () -> engine.eval("raise SystemExit")).getCause());
  }

  @Test
  void theFactorysSourceTextRuns() throws Exception {
    ScriptEngineFactory factory = engine.getFactory();
    String text = "it's \\ \"é\"\n😀";
    engine.getContext().setWriter(new StringWriter());
    String program =
        factory.getProgram(
            factory.getOutputStatement(text),
            factory.getMethodCallSyntax("'a'", "center", "3", "'-'"));

    assertEquals("-a-", engine.eval(program));
    assertEquals(text + "\n", engine.getContext().getWriter().toString());
  }

  @Test
  void droppedBindingsAreCollectedThoughTheirScriptHoldsThem() throws Exception {
    // Without a GIL, a cycle through a top-level function is not collected.
    assumeFalse((Boolean) engine.eval(Machine.FREE_THREADED), "this Python is free-threaded");
    Bindings bindings = new SimpleBindings();
    bindings.put("itself", Py.wrap(bindings));
    bindings.put("rows", new ArrayList<>(List.of(Py.wrap(bindings))));
    engine.eval("def keep(): return itself", bindings);
    WeakReference<Bindings> watch = new WeakReference<>(bindings);
    bindings = null;

    Eventually.holds(
        "the bindings are collected",
        () -> {
          Python.collect();
          return watch.get() == null;
        });
  }
}
