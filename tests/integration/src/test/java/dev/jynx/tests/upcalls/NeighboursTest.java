package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Py;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A wrapper's new element takes one class, in Python's spelling and in Java's. */
public class NeighboursTest extends UpcallTestBase {
  public static int sum(List<Integer> numbers) {
    numbers.add(10);
    return numbers.stream().mapToInt(n -> n).sum();
  }

  public static int pick(TreeMap<Integer, Set<Integer>> table) {
    return table.get(1).iterator().next();
  }

  public static int supplied(Supplier<List<Integer>> source) {
    return source.get().get(0);
  }

  public static int filled(Consumer<List<Integer>> filler) {
    List<Integer> numbers = new ArrayList<>();
    filler.accept(numbers);
    return numbers.get(0);
  }

  @Test
  void neighboursRefuseANumberInAListASetOrAKey() {
    List<Integer> list = new ArrayList<>(List.of(1));
    Set<Integer> set = new HashSet<>(list);
    Map<Integer, String> map = new HashMap<>(Map.of(1, "a"));
    py.set("x", Py.wrap(list));
    py.set("s", Py.wrap(set));
    py.set("m", Py.wrap(map));
    py.exec(
        """
        stores = [x.append, x.add, lambda n: x.addAll([n]), lambda n: x.addAll(iter([n])),
                  s.add, s.add_, lambda n: m.put(n, 'b'), lambda n: m.__setitem__(n, 'b')]
        for store in stores:
            raises(jynx.ConversionError, lambda: store(0.5))
            raises(OverflowError, lambda: store(2**40))
            store(2.0)
        assert not x.contains(0.5) and not m.containsKey(2**40)
        """);
    assertEquals(List.of(1, 2, 2, 2, 2), list);
    assertEquals(Set.of(1, 2), set);
    assertEquals(Map.of(1, "a", 2, "b"), map);
  }

  @Test
  void theyNeverRefuseAMapsValue() {
    for (String store : List.of("m[key] = value", "m.put(key, value)")) {
      Map<String, Object> map = new HashMap<>(Map.of("a", 1));
      py.set("m", Py.wrap(map));
      py.exec("for key, value in ('b', 2), ('c', 7.5): " + store);
      assertEquals(Map.of("a", 1, "b", 2, "c", 7.5), map);
    }
  }

  @Test
  void aTimeTakesItsNeighboursClass() {
    List<Instant> moments = new ArrayList<>(List.of(Instant.EPOCH));
    py.set("x", Py.wrap(moments));
    py.exec("moment = jynx.to_python(x[0]); x.append(moment); x.add(moment)");
    assertEquals(List.of(Instant.EPOCH, Instant.EPOCH, Instant.EPOCH), moments);
  }

  @Test
  void withNoNeighboursBothSpellingsStoreALong() {
    for (String stores : List.of("m.put(1, 1); m[2] = 2", "m[1] = 1; m.put(2, 2)")) {
      Map<Object, Object> map = new HashMap<>();
      py.set("m", Py.wrap(map));
      py.exec(stores);
      assertEquals(Map.of(1L, 1L, 2L, 2L), map);
    }
  }

  @Test
  void whatPythonStoredByDefaultRefusesNothing() {
    List<Object> list = new ArrayList<>();
    py.set("x", Py.wrap(list));
    py.exec("x.add(1); x.add(2.0); x.append(0.5); x.add(jynx.cast(3, 'int'))");
    assertEquals(List.of(1L, 2.0, 0.5, 3), list);
  }

  @Test
  void anIntegerIsFoundAmongKeysOfMixedClasses() {
    Map<Object, String> map = new HashMap<>(Map.of(1, "a", "one", "b"));
    py.set("m", Py.wrap(map));
    py.exec("assert m.containsKey(1) and m.put(1, 'c') == 'a'");
    assertEquals(Map.of(1, "c", "one", "b"), map);
  }

  @Test
  void aCollectionThatPythonFilledTakesTheBoxThatJavaDeclaresForIt() {
    py.exec(
        """
        from java.util import ArrayList, HashSet, TreeMap
        def numbers(kind):
            made = kind()
            made.add(5)
            return made
        for _ in range(600):
            mine = numbers(ArrayList)
            assert Test.sum(mine) == 15 and mine == [5, 10]
        table = TreeMap()
        table.put(1, numbers(HashSet))
        assert Test.pick(table) == Test.supplied(lambda: numbers(ArrayList)) == 5
        """);
  }

  @Test
  void aCallbacksParameterDeclaresWhatItsCollectionHolds() {
    assertPython("Test.filled(lambda x: x.add(1)) == Test.filled(lambda x: x.append(1)) == 1");
  }
}
