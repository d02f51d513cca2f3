package dev.jynx.tests.upcalls;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.Python;
import java.io.IOException;
import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Iterator;
import java.util.List;
import org.codehaus.groovy.runtime.GStringImpl;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Java's objects behave as a Python user expects. */
class ProtocolTest extends UpcallTestBase {
  public static final class Rows implements Iterable<Integer>, Iterator<Integer> {
    private int next;

    @Override
    public Iterator<Integer> iterator() {
      return this;
    }

    @Override
    public boolean hasNext() {
      return next < 2;
    }

    @Override
    public Integer next() {
      return next++;
    }
  }

  public record Point(int x, List<String> tags) implements Serializable {
    public static int add(int first, int second) {
      return first + second;
    }
  }

  public static final class Absent {}

  public static class Partial {
    public int count = 3;
    public Absent lost;

    public Partial() {}

    public Partial(Absent absent) {}

    public static int twice(int number) {
      return 2 * number;
    }

    public String name() {
      return "partial";
    }

    public void take(Absent absent) {}
  }

  public static final class Derived extends Partial {}

  @BeforeEach
  void importModules() {
    py.exec(
        """
        import copy, inspect, json, pickle, java.util
        from java.io import FileInputStream, IOException
        from java.lang import Integer, Object, String, StringBuilder
        from java.nio.file import Files, Path
        from java.time import DayOfWeek
        from java.util import ArrayList, HashMap, List
        """);
  }

  @Test
  void anIterableMayBeItsOwnIterator() {
    assertPython("list(Test.Rows()) == [0, 1]");
  }

  @Test
  void javasExceptionsAreCaughtAsTheirLikes() {
    py.exec(
        """
        error = raises(FileNotFoundError, lambda: FileInputStream('no such file'), 'no such file')
        assert isinstance(error, IOException) and error.errno is None
        raises(FileNotFoundError, lambda: Files.size(Path.of('no such file')))
        raises(IndexError, lambda: ArrayList().get(0))
        raises(ValueError, lambda: Integer.parseInt('x'), '"x"')
        raises(ArithmeticError, lambda: Integer.divideUnsigned(1, 0))
        class Own(IOException): pass
        assert isinstance(Own('a'), OSError) and str(Own('a')) == 'a'
        """);
    assertInstanceOf(
        IOException.class,
        assertThrows(PyException.class, () -> py.exec("raise Own('a')")).getCause());
  }

  @Test
  void anIoExceptionIsReleasedWithItsStub() {
    py.exec("IOException('first')");
    Python.collect();
    long before = Python.stats().liveJavaObjects();
    py.exec("for _ in range(1000): IOException('a')");
    Python.collect();
    assertTrue(Python.stats().liveJavaObjects() < before + 100);
  }

  @Test
  void copiesAndPicklesWork() {
    py.exec(
        """
        day = DayOfWeek.MONDAY
        assert copy.copy(day) is copy.deepcopy(day) is pickle.loads(pickle.dumps(day)) is day
        point = Test.Point(1, ArrayList(['a']))
        for twin in copy.deepcopy(point), pickle.loads(pickle.dumps(point)):
            assert twin == point and twin.tags() is not point.tags()
        points = ArrayList(List.of(point))
        assert copy.copy(points) is not points and copy.copy(points)[0] is point
        numbers = jynx.array('int', [1, 2])
        for twin in numbers.clone(), copy.copy(numbers), copy.deepcopy(numbers):
            assert twin is not numbers and type(twin) is type(numbers) and list(twin) == [1, 2]
        assert type(jynx.array(String, 1).clone()) is jynx.jclass('java.lang.String[]')
        raises(TypeError, lambda: pickle.dumps(Object()), 'is not Serializable')
        from multiprocessing.reduction import ForkingPickler
        raises(TypeError, lambda: ForkingPickler.dumps(point), 'no JVM')
        """);
  }

  @Test
  void onlyTheMemberThatNamesAnAbsentClassIsLost() throws Exception {
    URL tests = getClass().getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {tests}, null) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith("Absent")) {
              throw new ClassNotFoundException(name);
            }
            return super.findClass(name);
          }
        }) {
      for (Class<?> type : List.of(Partial.class, Derived.class)) {
        py.set("partial", loader.loadClass(type.getName()));
        py.exec("made = jynx.jclass(partial)()");
        assertPython("(made.name(), made.twice(2), made.count) == ('partial', 4, 3)");
        assertPython("not hasattr(made, 'take') and not hasattr(made, 'lost')");
      }
    }
  }

  @Test
  void aCastShowsAndComparesAsItsValue() {
    assertPython("repr(jynx.cast(1, 'long')) == \"jynx.cast(1, 'long')\"");
    assertPython("jynx.cast(1, 'long') == 1 == jynx.cast(1, 'int') != jynx.cast(2, 'int')");
    assertPython("{1: 'a'}[jynx.cast(1, 'int')] == 'a'");
    assertPython("String.valueOf(jynx.cast(65, 'char')) == 'A'");
    py.exec("raises((TypeError, ValueError), lambda: jynx.cast(65536, 'char'))");
  }

  @Test
  void onlyAPairIsAmongAMapsItems() {
    py.exec("pairs = HashMap({'a': 'b'}).items()");
    assertPython("('a', 'b') in pairs and 'ab' not in pairs and 1 not in pairs");
  }

  @Test
  void aPackageListsItsClassesAndAMethodHasASignature() {
    assertPython(
        "{'ArrayList', 'concurrent'} <= set(dir(java.util)) and 'TimSort' not in dir(java.util)");
    assertPython("len(inspect.signature(Test.Point.add).parameters) == 2");
    assertPython("str(inspect.signature(ArrayList().ensureCapacity)) == '(arg0, /)'");
    assertPython("str(inspect.signature(StringBuilder().append)) == '(*arguments)'");
  }

  @Test
  void groovysStringIsAStrAndOtherTextKeepsItsMethods() {
    Object greeting = new GStringImpl(new Object[] {1}, new String[] {"a", "b"});
    assertEquals("['a1b']", repr(List.of(greeting)));
    assertEquals(
        "ba", py.eval("lambda b: str(b.reverse())").call(new StringBuilder("ab")).asString());
  }

  @Test
  void jsonNamesAWayForAJavaObject() {
    py.set("words", new String[] {"a"});
    py.exec("raises(TypeError, lambda: json.dumps(words), 'jynx.to_python')");
    py.exec("assert 'jynx' not in str(raises(TypeError, lambda: json.dumps(set())))");
    assertPython("json.dumps(jynx.to_python(words)) == '[\"a\"]'");
  }

  @Test
  void namedCodeHasItsSource() {
    py.exec("\ufeffdef fail():\r\n    # \f\r\n    return 1 / 0", "pricing rule");
    assertEquals(
        "def fail():\n    # \f\n    return 1 / 0\n", py.eval("inspect.getsource(fail)").asString());
    PyException raised = assertRaises("ZeroDivisionError", () -> py.exec("fail()"));
    assertContains(raised.traceback(), "\"pricing rule\", line 3", "return 1 / 0");
    assertEquals("pricing rule", raised.getStackTrace()[0].getFileName());
  }
}
