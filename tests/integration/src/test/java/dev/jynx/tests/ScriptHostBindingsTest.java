package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Python;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.script.Bindings;
import javax.script.Compilable;
import javax.script.CompiledScript;
import javax.script.Invocable;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A workflow engine's bindings find names on demand, and implement little else of a map. */
@Timeout(120)
class ScriptHostBindingsTest {
  private final ScriptEngine engine = new ScriptEngineManager().getEngineByName("jynx");
  private final OnDemand host = new OnDemand();

  private static class OnDemand extends AbstractMap<String, Object> implements Bindings {
    final Map<String, Object> hidden = new HashMap<>();
    final List<Object> asked = new ArrayList<>();

    @Override
    public Object get(Object name) {
      asked.add(name);
      return hidden.get(name);
    }

    @Override
    public boolean containsKey(Object name) {
      return hidden.containsKey(name);
    }

    @Override
    public Object put(String name, Object value) {
      return hidden.put(name, value);
    }

    @Override
    public Object remove(Object name) {
      return hidden.remove(name);
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      return Set.of();
    }

    @Override
    public boolean isEmpty() {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void anyCodeFindsANameThatIsNotListed() throws Exception {
    host.put("rate", 3);
    host.put("nothing", null);
    for (String source :
        List.of(
            "rate",
            "(lambda: rate)()",
            "[rate for _ in 'a'][0]",
            "class C: x = rate\nC.x",
            "eval('ra' + 'te')",
            "rate if nothing is None else 0",
            "from concurrent.futures import ThreadPoolExecutor as Pool\n"
                + "with Pool() as pool: found = pool.submit(lambda: rate).result()\nfound")) {
      assertEquals(3L, engine.eval(source, host), source);
    }
    assertContains(
        assertThrows(ScriptException.class, () -> engine.eval("absent", host)).getMessage(),
        "NameError",
        "absent");
  }

  @Test
  void aNameIsAskedForOnlyWhenItIsUsedAndEachTime() throws Exception {
    host.put("variables", Map.entry("map", host.hidden));
    String source =
        """
        seen = []
        for n in range(3):
            variables.getValue().put('late', n)
            seen.append(late if n < 5 else unused)
        seen
        """;
    assertEquals(List.of(0L, 1L, 2L), engine.eval(source, host));
    assertFalse(host.asked.contains("unused"));
    assertEquals(1, host.asked.stream().filter("range"::equals).count());
  }

  @Test
  void aBindingHidesABuiltinAndTheGlobalScope() throws Exception {
    engine.getBindings(ScriptContext.GLOBAL_SCOPE).putAll(Map.of("a", "global", "b", "global"));
    assertEquals(3L, engine.eval("sum([1, 2])", host));
    host.put("sum", 10);
    host.put("a", "own");

    assertEquals(List.of(10L, "own", "global"), engine.eval("[sum, a, b]", host));
    host.remove("a");
    assertEquals("global", engine.eval("a", host));
  }

  @Test
  void assignmentsGoOutAndLaterChangesComeIn() throws Exception {
    engine.setBindings(host, ScriptContext.ENGINE_SCOPE);
    host.put("n", 1);
    engine.eval("n += 1\ndef twice(): return 2 * n");
    assertEquals(2L, host.get("n"));
    assertEquals(4L, ((Invocable) engine).invokeFunction("twice"));

    host.put("n", 5);
    assertEquals(10L, ((Invocable) engine).invokeFunction("twice"));
    host.remove("n");
    assertThrows(ScriptException.class, () -> engine.eval("n"));
  }

  @Test
  void theGlobalScopeMayFindNamesOnDemand() throws Exception {
    engine.eval("def early(): return len('a')");
    engine.setBindings(host, ScriptContext.GLOBAL_SCOPE);
    host.put("rate", 3);

    assertEquals(4L, engine.eval("rate + early()"));
  }

  @Test
  void changesToACollectionReachIt() throws Exception {
    List<String> names = new ArrayList<>();
    host.put("names", names);
    engine.eval("names.append('Ada')", host);

    assertEquals(List.of("Ada"), names);
  }

  @Test
  void pythonsOwnUsesOfBuiltinsStillWork() throws Exception {
    String source =
        """
        import copy, dataclasses, pickle
        @dataclasses.dataclass
        class Point: x: int
        [Point(1).x, next(pickle.loads(pickle.dumps(iter([2])))), next(copy.copy(reversed([3])))]
        """;
    assertEquals(List.of(1L, 2L, 3L), engine.eval(source, host));
  }

  @Test
  void bindingsNeedNeitherListTheirEntriesNorKeepTheEnginesOwn() throws Exception {
    CompiledScript compiled = ((Compilable) engine).compile("total = 2 * n");
    for (long n = 0; n < 4; n++) {
      OnDemand strict =
          new OnDemand() {
            @Override
            public Object put(String name, Object value) {
              return super.put(name, (Number) value);
            }

            @Override
            public boolean containsKey(Object name) {
              return false;
            }

            @Override
            public Set<Entry<String, Object>> entrySet() {
              throw new UnsupportedOperationException();
            }
          };
      strict.put("n", n);
      compiled.eval(strict);
      engine.eval("total += 1", strict);
      assertEquals(Map.of("n", n, "total", 2 * n + 1), strict.hidden);
      Python.collect();
    }
  }
}
