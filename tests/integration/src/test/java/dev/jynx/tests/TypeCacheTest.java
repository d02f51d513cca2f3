package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Python 3.10 numbers its types afresh after {@code sys._clear_type_cache()}. */
class TypeCacheTest {
  @Test
  void objectsKeepTheirEntriesWhenTypeVersionsAreReused() throws Exception {
    assertEquals("0 wrong", ChildJvm.of(Clearing.class).output());
  }

  static final class Clearing {
    private static final String SOURCE =
        """
        import sys, warnings
        warnings.simplefilter('ignore', DeprecationWarning)
        values = [1.5, 'text', 7, (1,), [2], {3: 4}, {5}, 6j, range(7)]
        def pick(at, clears, renumbers):
            if clears:
                sys._clear_type_cache()
            if renumbers:
                for each in object.__subclasses__(): getattr(each, 'absent', None)
            return values[at]
        """;

    public static void main(String[] arguments) {
      Python py = Python.start();
      py.exec(SOURCE);
      PyObject pick = py.get("pick");
      Class<?>[] expected = new Class<?>[py.eval("len(values)").as(int.class)];
      for (int at = 0; at < expected.length; at++) {
        expected[at] = pick.call(at, false, false).toJava().getClass();
      }
      Random random = new Random(1);
      int wrong = 0;
      for (int round = 0; round < 3000; round++) {
        int at = random.nextInt(expected.length);
        // Renumbering gives every class a version again before Jynx sees any.
        PyObject picked = pick.call(at, random.nextBoolean(), random.nextInt(4) == 0);
        wrong += picked.toJava().getClass() == expected[at] ? 0 : 1;
      }
      System.out.println(wrong + " wrong");
    }
  }
}
