package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Py;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public class LiveWrapperTest extends UpcallTestBase {
  public static class Holder {
    public final List<Integer> scores = new ArrayList<>();

    public Map<String, Short> sizes() {
      return sizes;
    }

    private final Map<String, Short> sizes = new HashMap<>();
  }

  /** Runs random statements on the wrapper and on Python's own container, and compares them. */
  private void replay(Object collection, String model, String statements) {
    py.set("live", Py.wrap(collection));
    py.set("statements", statements);
    py.exec("model = " + model);
    py.exec(
        """
        import random
        def outcome(statement, x, values):
            scope = dict(values, x=x, r=None)
            try:
                exec(statement, scope)
            except (IndexError, KeyError, ValueError) as error:
                return type(error)
            assert scope['x'] is x
            return scope['r']
        rng = random.Random(3)
        for _ in range(1500):
            statement = rng.choice(statements.splitlines())
            values = {name: rng.randint(-6, 6) for name in 'ijv'}
            values['k'] = rng.choice([-2, -1, 1, 2])
            expected = outcome(statement, model, values)
            actual = outcome(statement, live, values)
            assert actual == expected and live == model, (statement, values, actual, live, model)
        """);
  }

  @Test
  void aListBehavesAsPythonsOwn() {
    for (List<Integer> list :
        List.<List<Integer>>of(
            new ArrayList<>(), new LinkedList<>(), new CopyOnWriteArrayList<>())) {
      replay(
          list,
          "[]",
          """
          x.append(v)
          x.extend([i, j])
          x += (v,)
          x.insert(i, v)
          x.remove(v)
          r = x.pop()
          r = x.pop(i)
          r = x[i]
          r = x[i:j], x[i:j:k], x[::k]
          x[i] = v
          x[i:j] = [v, v]
          x[i:j:k] = [v]
          del x[i]
          del x[i:j:k]
          x.sort(key=abs, reverse=v > 0)
          x.reverse()
          r = x.index(v, i)
          r = x.count(v), v in x, len(x), bool(x), list(reversed(x)), x + [v], [v] + x, x < [v]
          x *= 2 if len(x) < 4 else 1
          """);
    }
  }

  @Test
  void aMapBehavesAsPythonsOwn() {
    replay(
        new LinkedHashMap<>(),
        "{}",
        """
        x[i] = v
        r = x[i]
        del x[i]
        r = x.get(i), x.get(j, 'none'), i in x, len(x), bool(x), dict(x), x | {i: v}
        r = x.pop(i)
        r = x.pop(i, None)
        r = x.popitem()
        r = x.setdefault(i, v)
        x.update({i: v, j: None})
        r = list(x), list(x.keys()), list(x.values()), list(x.items())
        """);
  }

  @Test
  void aSetBehavesAsPythonsOwn() {
    replay(
        new HashSet<>(),
        "set()",
        """
        x.add(v)
        x.update([i, j])
        x.remove(v)
        x.discard(v)
        x |= {i}
        x -= {j}
        x ^= {i, v}
        x.intersection_update(range(-5, 6))
        r = v in x, len(x), x & {i, j}, {i} | x, x <= {i, j}, x.union([v]), x.isdisjoint([v])
        """);
  }

  @Test
  void removeTakesAValueAndJavasOwnIsStillThere() {
    List<Integer> list = new ArrayList<>(List.of(5, 4, 3, 2, 1, 0));
    py.set("x", Py.wrap(list));
    py.exec("x.remove(1)");
    assertEquals(List.of(5, 4, 3, 2, 0), list);
    py.exec("x.remove_(0); x.remove(jynx.cast(0, 'int'))");
    assertEquals(List.of(3, 2, 0), list);
  }

  @Test
  void wrappersAreRegisteredWithCollectionsAbc() {
    py.set("items", new CopyOnWriteArrayList<>(List.of(1)));
    py.set("table", new ConcurrentHashMap<>(Map.of("a", 1)));
    py.set("members", Py.wrap(new HashSet<>()));
    py.exec(
        """
        from collections import abc
        assert isinstance(items, abc.MutableSequence) and not isinstance(items, (list, abc.Mapping))
        assert isinstance(table, abc.MutableMapping) and isinstance(members, abc.MutableSet)
        assert dict(table) == {**table} == {'a': 1} and None not in table
        match items, table:
            case [1], {'a': 1}: pass
            case _: assert False
        """);
  }

  @Test
  void aNewNumberTakesTheDeclaredTypeElseItsSiblingsClassElseLong() {
    Holder holder = new Holder();
    List<Integer> integers = new ArrayList<>(List.of(2, 1));
    List<Long> longs = new ArrayList<>(List.of(1L));
    Set<Object> empty = new HashSet<>();
    py.set("holder", holder);
    py.set("integers", Py.wrap(integers));
    py.set("longs", Py.wrap(longs));
    py.set("empty", Py.wrap(empty));
    py.exec(
        """
        holder.scores.append(1); holder.sizes()['a'] = 2; holder.sizes().put('b', 3)
        integers.append(3); integers.sort(); integers.replaceAll(lambda n: n * 2)
        raises(OverflowError, lambda: integers.append(2**40))
        longs.add(2); longs.addAll([3]); assert longs.contains(3)
        empty.add(1)
        """);
    assertEquals(List.of(1), holder.scores);
    assertEquals(Map.of("a", (short) 2, "b", (short) 3), holder.sizes());
    assertEquals(List.of(2, 4, 6), integers);
    assertEquals(List.of(1L, 2L, 3L), longs);
    assertEquals(Set.of(1L), empty);
  }

  @Test
  void aKeyIsFoundWhateverItsBox() {
    Map<Long, String> map = new TreeMap<>(Map.of(1L, "a"));
    py.set("m", Py.wrap(map));
    py.exec("assert m[1] == m[1.0] == 'a' and 'x' not in m; m[1] = 'b'; m[2] = 'c'");
    assertEquals(Map.of(1L, "b", 2L, "c"), map);
    assertPython("raises(KeyError, lambda: m[3]).args == (3,)");
  }

  @Test
  void aRefusedChangeRaisesAndLeavesTheListAsItWas() {
    List<Integer> fixed = Arrays.asList(1, 2);
    py.set("x", Py.wrap(fixed));
    assertThrowsUnsupported("x[0:1] = [8, 9]");
    assertThrowsUnsupported("x.append(3)");
    assertEquals(List.of(1, 2), fixed);
  }

  private void assertThrowsUnsupported(String statement) {
    assertThrows(UnsupportedOperationException.class, () -> py.exec(statement));
  }

  @Test
  void aLoopSeesWhatItAndJavaChangeAheadOfIt() {
    List<Integer> list = new ArrayList<>(IntStream.range(0, 2000).boxed().toList());
    py.set("x", Py.wrap(list));
    py.exec(
        """
        def walk(items):
            seen = []
            for at, item in enumerate(items):
                seen.append(item)
                if at % 97 == 0: items[at + 1] = -at
                if at == 500: items.append(7); del items[600:610]
            return seen
        model = list(x)
        assert model == list(range(2000)) and walk(x) == walk(model)
        paused = iter(x); next(paused)
        """);
    list.set(1, 99);
    assertPython("next(paused) == 99");
  }
}
