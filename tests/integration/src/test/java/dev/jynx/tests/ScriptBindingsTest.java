package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.Eventually;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import javax.script.Bindings;
import javax.script.Invocable;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import javax.script.SimpleBindings;
import javax.script.SimpleScriptContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JSR-223 engine skips what has not changed, and must miss nothing that has. */
@Timeout(120)
class ScriptBindingsTest {
  private final ScriptEngine engine = new ScriptEngineManager().getEngineByName("jynx");

  /** The engine's own log their changes, and a host's are scanned. */
  private Bindings bindings(boolean areEngines) {
    return areEngines ? engine.createBindings() : new SimpleBindings();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void randomEditsOnBothSidesAgreeWithPlainMaps(boolean areEngines) throws Exception {
    Random random = new Random(1);
    List<Bindings> scopes = List.of(bindings(areEngines), bindings(areEngines));
    List<Map<String, Object>> models = List.of(new HashMap<>(), new HashMap<>());
    engine.setBindings(scopes.get(0), ScriptContext.ENGINE_SCOPE);
    engine.setBindings(scopes.get(1), ScriptContext.GLOBAL_SCOPE);
    for (int step = 0; step < 3000; step++) {
      // Some runs of edits are longer than the log.
      for (int left = random.nextInt(step % 50 == 0 ? 300 : 3); left > 0; left--) {
        int scope = random.nextInt(2);
        long seed = random.nextLong();
        edit(scopes.get(scope), new Random(seed));
        edit(models.get(scope), new Random(seed));
      }
      Map<String, Object> visible = new HashMap<>(models.get(1));
      visible.putAll(models.get(0));
      String name = name(random);
      if (random.nextInt(3) == 0 && visible.containsKey(name)) {
        boolean deletes = random.nextBoolean();
        engine.eval(deletes ? "del " + name : name + " = (" + name + " + 1) % 4");
        models.get(0).compute(name, (k, v) -> deletes ? null : ((Long) visible.get(k) + 1) % 4);
      } else if (random.nextBoolean()) {
        String listing = "{k: v for k, v in globals().items() if k[0] == 'v'}";
        assertEquals(visible, engine.eval(listing), "step " + step);
      }
      Map<String, Object> own = new HashMap<>(scopes.get(0));
      own.remove("dev.jynx.scope");
      assertEquals(models.get(0), own, "step " + step);
    }
  }

  private static String name(Random random) {
    return "v" + random.nextInt(6);
  }

  /** Small longs are shared, so a name often gets back the very object that it had. */
  private static void edit(Map<String, Object> map, Random random) {
    String name = name(random);
    Long value = (long) random.nextInt(4);
    switch (random.nextInt(9)) {
      case 0 -> map.remove(name);
      case 1 -> map.keySet().remove(name);
      case 2 -> map.values().removeIf(value::equals);
      case 3 -> map.replaceAll((key, old) -> key.equals(name) ? value : old);
      case 4 -> map.putAll(Map.of(name, value));
      case 5 -> map.merge(name, value, (old, given) -> given);
      default -> map.put(name, value);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x = 2",
        "globals().update(x=2)",
        "globals().pop('x'); globals().setdefault('x', 2)",
        "exec('x = 2')",
        "for _ in range(999): store(2)",
        "class C: pass\nc = C(); c.__dict__ = globals(); c.x = 2",
        "t = threading.Thread(target=store, args=(2,)); t.start(); t.join()"
      })
  void anyWayOfChangingAGlobalComesOut(String source) throws Exception {
    engine.eval("import threading\ndef store(value): global x; x = value");
    engine.put("x", 1);
    engine.put("source", source);
    // With locals of its own, the source changes no other global that would give it away.
    engine.eval("exec(source, globals(), None if source.startswith(('x', 'exec')) else {})");

    assertEquals(2L, engine.get("x"));
  }

  private static final class Gauge {
    long level;
  }

  @BeforeAll
  static void convertGauges() {
    try (Python py = Python.start()) {
      py.exec("class Gauge:\n  def __init__(self, level): self.level = level");
      PyObject type = Py.tuple(py.get("Gauge")).getItem(0);
      TypeMap.register(Gauge.class, type, gauge -> type.call(gauge.level), object -> new Gauge());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCopiedValueThatIsPutAgainCrossesAgain(boolean areEngines) throws Exception {
    Bindings bindings = bindings(areEngines);
    byte[] bytes = {0};
    Gauge gauge = new Gauge();
    for (long n = 0; n < 4; n++) {
      bytes[0] = (byte) n;
      gauge.level = n;
      bindings.put("buf", bytes);
      bindings.put("gauge", gauge);
      // The last rounds overflow the log.
      for (int i = 0; i < n * 40; i++) {
        bindings.put("other", i);
      }
      assertEquals(2 * n, engine.eval("buf[0] + gauge.level", bindings));
    }

    engine.eval("made = bytes(1); own = type(gauge)(5); __own = own", bindings);
    byte[] made = (byte[]) bindings.get("made");
    made[0] = 9;
    bindings.put("made", made);
    assertEquals(true, engine.eval("made[0] == 9 and own is __own", bindings));
  }

  @Test
  void aCopyThatIsPutAgainIsMadeAgainAndOtherwiseStays() throws Exception {
    List<Integer> list = new ArrayList<>(List.of(1));
    Object copy = Py.copy(list);
    engine.put("items", copy);
    engine.eval("items.append(5)");
    assertEquals(6L, engine.eval("sum(items)"));
    list.add(2);
    engine.put("items", copy);
    assertEquals(3L, engine.eval("sum(items)"));
  }

  @Test
  void anAssignmentThatCPythonHasSpecialisedComesOut() throws Exception {
    engine.eval(
        """
        class Alias: pass
        alias = Alias(); alias.__dict__ = globals()
        def by_attribute(value): alias.x = value
        def by_name(value): global x; x = value
        def by_key(value): globals()['x'] = value
        """);
    for (String function : List.of("by_attribute", "by_name", "by_key")) {
      for (long n = 0; n < 3000; n++) {
        ((Invocable) engine).invokeFunction(function, n);
        assertEquals(n, engine.get("x"), function);
      }
    }
  }

  @Test
  void aChangeBetweenCallsComesOutWithTheNextEvenIfThatBindsAnother() throws Exception {
    PyObject store = (PyObject) engine.eval("def store(value): global x; x = value\nstore");
    store.call(5);
    engine.put("other", 1);
    engine.eval("other");

    assertEquals(5L, engine.get("x"));
  }

  @Test
  void aChangeByTheFinaliserOfAReplacedValueComesOut() throws Exception {
    engine.eval("class Last:\n  def __del__(self): global x; x = 'gone'\n__held = Last()");
    engine.put("__held", 0);
    engine.eval("0");

    assertEquals("gone", engine.get("x"));
  }

  @Test
  void invocationsAndInterfacesBringTheirAssignmentsOut() throws Exception {
    engine.eval("n = 0\ndef getAsLong(): global n; n += 1; return n");
    ((Invocable) engine).invokeFunction("getAsLong");
    assertEquals(1L, engine.get("n"));
    ((Invocable) engine).getInterface(LongSupplier.class).getAsLong();
    assertEquals(2L, engine.get("n"));
  }

  @Test
  void threadsThatShareBindingsEachFindTheirOwnAssignment() throws Exception {
    engine.eval("def store(name, value): globals()[name] = value");
    // Every name exists, so the threads do not change the map's structure.
    IntStream.range(0, 4).forEach(n -> engine.put("t" + n, 0));
    engine.eval("0");
    List<Object> missed = Collections.synchronizedList(new ArrayList<>());
    List<Thread> threads =
        IntStream.range(0, 4).mapToObj(n -> new Thread(() -> count("t" + n, missed))).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    assertEquals(List.of(), missed);
  }

  private void count(String name, List<Object> missed) {
    try {
      for (Long n = 1L; n <= 5000; n++) {
        ((Invocable) engine).invokeFunction("store", name, n);
        if (!n.equals(engine.get(name))) {
          missed.add(name + " " + n);
        }
      }
    } catch (ScriptException | NoSuchMethodException e) {
      missed.add(e);
    }
  }

  @Test
  void anotherGlobalScopeOrNoneIsSeen() throws Exception {
    for (int n = 0; n < 4; n++) {
      Bindings shared = bindings(n < 2);
      shared.put("x", n);
      engine.setBindings(shared, ScriptContext.GLOBAL_SCOPE);
      assertEquals((long) n, engine.eval("x"));
    }
    engine.setBindings(null, ScriptContext.GLOBAL_SCOPE);
    assertThrows(ScriptException.class, () -> engine.eval("x"));
  }

  @Test
  void aContextWithOtherScopesIsSeen() throws Exception {
    engine.getBindings(ScriptContext.GLOBAL_SCOPE).put("x", 1);
    ScriptContext narrow =
        new SimpleScriptContext() {
          @Override
          public List<Integer> getScopes() {
            return List.of(ENGINE_SCOPE);
          }
        };
    narrow.setBindings(engine.getBindings(ScriptContext.ENGINE_SCOPE), ScriptContext.ENGINE_SCOPE);

    assertEquals(1L, engine.eval("x"));
    assertEquals(false, engine.eval("'x' in globals()", narrow));
    assertEquals(1L, engine.eval("x"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeletedValueIsLetGoWithoutAnotherCall(boolean areEngines) throws Exception {
    Bindings bindings = bindings(areEngines);
    bindings.put("big", new Object());
    WeakReference<Object> watch = new WeakReference<>(bindings.get("big"));
    engine.eval("del big", bindings);

    Eventually.holds(
        "the value is collected",
        () -> {
          Python.collect();
          return watch.get() == null;
        });
    assertFalse(bindings.containsKey("big"));
  }

  @Test
  void aKeyThatIsNoNameStaysInPython() throws Exception {
    assertNull(engine.eval("globals()[1] = globals()[''] = x = 2"));
    assertEquals(2L, engine.get("x"));
  }

  @Test
  void nestedEnginesEachHaveTheirStreamsAndOtherCodeHasItsOwnInput() throws Exception {
    ScriptEngine inner = engine.getFactory().getScriptEngine();
    for (ScriptEngine each : List.of(engine, inner)) {
      each.getContext().setReader(new StringReader(each == inner ? "in\n" : "out\nlast\n"));
      each.getContext().setWriter(new StringWriter());
    }
    engine.put("inner", inner);
    engine.eval("import io, sys; inner.eval('print(input())'); print(input())");
    engine.eval("before = sys.stdin; sys.stdin = io.StringIO('own')");
    try (Python py = Python.start()) {
      engine.eval("print(input())");
      assertEquals("own", py.eval("input()").asString());
    } finally {
      engine.eval("sys.stdin = before");
    }

    assertEquals("in\n", inner.getContext().getWriter().toString());
    assertEquals("out\nlast\n", engine.getContext().getWriter().toString());
  }
}
