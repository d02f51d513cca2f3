package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Replays seeded random edits on a mirror and on a plain Python model, which must then agree. */
class RandomEditsTest extends PythonTestBase {
  private static final int SEEDS = 40;
  private static final int ROUNDS = 25;

  @BeforeEach
  void defineEdits() {
    py.exec(
        """
        import random

        def containers(root):
            found, seen = [root], {id(root)}
            for each in found:
                for item in each.values() if type(each) is dict else each:
                    if type(item) in (list, dict, set) and id(item) not in seen:
                        seen.add(id(item))
                        found.append(item)
            return found

        def describe(root):
            '''Tells apart order, types, the sign of zero, and which containers are shared.'''
            found = containers(root)
            numbers = {id(each): f'#{at}' for at, each in enumerate(found)}
            show = lambda item: numbers.get(id(item)) or repr(item)
            return repr([
                {key: show(item) for key, item in each.items()} if type(each) is dict
                else ('set', sorted(map(show, each))) if type(each) is set
                else list(map(show, each))
                for each in found])

        # A number could take its siblings' class, so the only numbers are floats.
        def value(rng, found):
            return rng.choice([None, True, 0.0, -0.0, 1.0, rng.random(), 'Aa', 'BB', b'b',
                               (1, 'a'), [], ['a', []], {}, {'a': 1.0}, {'a'}, rng.choice(found)])

        def edit(root, seed):
            rng = random.Random(seed)
            for _ in range(rng.randrange(5)):
                found = containers(root)
                target, key, new = rng.choice(found), rng.choice('abcde'), value(rng, found)
                at, step = rng.randint(0, len(target)), rng.randrange(8)
                if type(target) is set:
                    target ^= {key}
                elif type(target) is dict:
                    target[key] = target.pop(key, new) if step < 2 else new
                    if step == 7:
                        del target[key]
                elif step < 4:
                    target.insert(at, new)
                elif step < 6:
                    target[at:at + step - 3] = [new] * rng.randrange(3)
                elif step == 6:
                    rng.shuffle(target)
                else:
                    target += target[at:at + 2]

        def replay(number, method, *arguments):
            getattr(containers(model)[number], method)(*arguments)
        """);
  }

  private static List<Object> start() {
    return new ArrayList<>(List.of(new LinkedList<>(), new LinkedHashMap<>(), new TreeSet<>()));
  }

  private void assertAgreesWithModel(List<Object> root, String where) {
    String expected = py.eval("describe(model)").asString();
    assertEquals(expected, py.get("describe").call(Py.copy(root)).asString(), where);
  }

  @Test
  void anArgumentFollowsTheModel() {
    PyObject edit = py.get("edit");
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Object> root = start();
      py.exec("model = [[], {}, set()]");
      PyObject model = py.get("model");
      for (int round = 0; round < ROUNDS; round++) {
        edit.call(model, seed * ROUNDS + round);
        edit.call(root, seed * ROUNDS + round);
        assertAgreesWithModel(root, "seed " + seed + ", round " + round);
      }
    }
  }

  @Test
  void aLinkedGlobalThatBothSidesEditFollowsTheModel() {
    PyObject edit = py.eval("lambda seed: (edit(model, seed), edit(linked, seed))");
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<Object> root = start();
      py.set("linked", root);
      py.exec("model = [[], {}, set()]");
      for (int round = 0; round < ROUNDS; round++) {
        String where = "seed " + seed + ", round " + round;
        edit.call(random.nextInt());
        assertAgreesWithModel(root, where);
        List<List<Object>> edits = new ArrayList<>();
        for (int count = random.nextInt(4); count > 0; count--) {
          edits.add(editInJava(root, random));
        }
        edits.forEach(arguments -> py.get("replay").call(arguments.toArray()));
        assertEquals(py.eval("describe(model)"), py.eval("describe(linked)"), where);
      }
    }
  }

  /** Returns the arguments with which {@code replay} makes the same edit. */
  @SuppressWarnings("unchecked")
  private static List<Object> editInJava(List<Object> root, Random random) {
    List<Object> found = containers(root);
    int number = random.nextInt(found.size());
    Object target = found.get(number);
    String key = String.valueOf((char) ('a' + random.nextInt(5)));
    boolean isList = random.nextBoolean();
    Object added = isList ? new ArrayList<>(List.of(key)) : (Object) 0.5;
    Object forModel = isList ? Py.copy(List.of(key)) : added;
    boolean removes = random.nextInt(3) == 0;
    if (target instanceof List<?> list) {
      int at = random.nextInt(list.size() + 1);
      if (removes && at < list.size()) {
        list.remove(at);
        return List.of(number, "pop", at);
      }
      ((List<Object>) list).add(at, added);
      return List.of(number, "insert", at, forModel);
    } else if (target instanceof Map<?, ?> map) {
      if (removes) {
        map.remove(key);
        return List.of(number, "pop", key, 0);
      }
      ((Map<Object, Object>) map).put(key, added);
      return List.of(number, "__setitem__", key, forModel);
    } else if (((Set<Object>) target).remove(key)) {
      return List.of(number, "remove", key);
    }
    ((Set<Object>) target).add(key);
    return List.of(number, "add", key);
  }

  /** In the order of Python's {@code containers}. */
  private static List<Object> containers(Object root) {
    List<Object> found = new ArrayList<>(List.of(root));
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    seen.add(root);
    for (int i = 0; i < found.size(); i++) {
      Object each = found.get(i);
      for (Object item : each instanceof Map<?, ?> map ? map.values() : (Collection<?>) each) {
        boolean isContainer = item instanceof Map || item instanceof Collection;
        if (isContainer && !(item instanceof PyTuple) && seen.add(item)) {
          found.add(item);
        }
      }
    }
    return found;
  }
}
