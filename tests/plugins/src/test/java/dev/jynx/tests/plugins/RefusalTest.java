package dev.jynx.tests.plugins;

import static dev.jynx.tests.plugins.Libraries.fixture;
import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.example.types.ExampleTypes;
import com.example.types.Fraction;
import com.example.types.Gauge;
import com.example.types.PyDeque;
import dev.jynx.CollectionCodec;
import dev.jynx.PluginException;
import dev.jynx.PluginPeer;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.ValueCodec;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.PythonTestBase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wrong plugin gets an error that names the cause, and registers nothing. */
@InProcessOnly("a worker has no plugins")
class RefusalTest extends PythonTestBase {
  private static final String EXAMPLE = "com.example.types.";

  @TempDir Path directory;

  /** The fixtures have a sound entry for {@code string.Template} before the wrong one. */
  private void assertRefused(Executable loading, Object... words) {
    List<TypeMap.Entry> before = TypeMap.entries();
    assertContains(assertThrows(PluginException.class, loading).getMessage(), words);
    assertEquals(before, TypeMap.entries());
    py.exec("import string; from jynx._native import entry_index");
    assertPython("entry_index(string.Template) is None");
    assertEquals(
        TmeIndex.TME_INDEX_BASE_OBJECT, TypeMap.entryFor(py.eval("string.Template('')")).index());
  }

  /** Finds these classes under the names of others. */
  private static ClassLoader substituting(Map<String, Class<?>> classes) {
    return new ClassLoader(RefusalTest.class.getClassLoader()) {
      @Override
      public Class<?> loadClass(String name) throws ClassNotFoundException {
        return classes.containsKey(name) ? classes.get(name) : super.loadClass(name);
      }
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          newer          | built for version 3 of the plugin interface, and this Jynx has version 2
          duplicate_name | the entry for tuple is refused: its name is already registered
          duplicate_type | money is refused: its type is already registered, as decimal.Decimal
          missing_class  | the Java class com.example.Absent is not on the class path
          oversized      | truncate_trailing is 17, but builtins.filter has only 16 bytes after
          inconsistent   | the entry for string.Template is refused: SYNC_ON_INIT needs py_init
          absent         | No such file
          """)
  void theErrorNamesTheLibraryAndTheCause(String name, String cause) {
    assertRefused(() -> TypeMap.loadPlugin(fixture(name)), fixture(name), cause);
    assertRefused(() -> TypeMap.loadPlugin(fixture(name)), cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          del sys.modules['late_module'] | late_module.Late cannot be imported: ModuleNotFoundError
          pass                           | late_module.Late cannot be imported: AttributeError
          late.Late = 3                  | late_module.Late is not a type
          late.Late = KeyError           | an exception or a Java class keeps the entry that it has
          late.Late = string.Template    | its type is already registered, as string.Template
          late.Late = list               | its type is already registered, as list
          """)
  void aPythonTypeMustExistAndBeFree(String setUp, String cause) {
    py.exec("import string, sys\nlate = sys.modules['late_module'] = type(sys)('late_module')");
    py.exec(setUp);
    assertRefused(() -> TypeMap.loadPlugin(fixture("missing_type")), cause);
  }

  @Test
  void aFileThatIsNoPluginIsRefused() throws Exception {
    Path text = Files.writeString(directory.resolve("notes.so"), "no library ".repeat(20));
    assertRefused(
        () -> TypeMap.loadPlugin(text), text, Machine.IS_LINUX ? "invalid ELF header" : "");
    Path other =
        Path.of(
            System.getProperty("java.home"),
            Machine.IS_WINDOWS ? "bin" : "lib",
            System.mapLibraryName("java"));
    assertRefused(() -> TypeMap.loadPlugin(other), "it is not a Jynx plugin");
    assertRefused(() -> TypeMap.loadPlugin(getClass(), "absent.so"), "has no such resource");
  }

  @Test
  void aSecondLibraryWithTheSameTypesIsADuplicate() throws Exception {
    ExampleTypes.load();
    Path copy = Libraries.copyOfTheExample(directory);
    assertRefused(() -> TypeMap.loadPlugin(copy), "example_types.Gauge exists already");
    assertEquals("Fraction(1, 2)", repr(Fraction.of(1, 2)));
  }

  static final class Tokenless extends PluginPeer {
    Tokenless(Token token, int more) {
      super(token);
    }
  }

  @Test
  void aPeersClassMustBeOneThatJynxCanConstruct() {
    Map.<Class<?>, String>of(
            String.class, "java.lang.String must extend dev.jynx.PluginPeer",
            PluginPeer.class, "is abstract",
            Tokenless.class, "needs a constructor that takes a PluginPeer.Token")
        .forEach(
            (type, cause) -> {
              ClassLoader loader = substituting(Map.of("com.example.Absent", type));
              assertRefused(() -> TypeMap.loadPlugin(fixture("missing_class"), loader), cause);
            });
  }

  static final class AnyCodec implements ValueCodec<Object> {
    @Override
    public List<?> toParts(Object value) {
      return List.of();
    }

    @Override
    public Object fromParts(List<PyObject> parts) {
      return parts;
    }
  }

  record Spare() {}

  record Shelf() {}

  static final class ShelfCodec implements CollectionCodec<Shelf> {
    @Override
    public Shelf create() {
      return new Shelf();
    }

    @Override
    public List<?> items(Shelf shelf) {
      return List.of();
    }

    @Override
    public void replace(Shelf shelf, int start, int end, List<Object> items) {}
  }

  static final class Unused {}

  static final class Used {}

  /** Loads a copy of the example, which the type that the original defines does not stop. */
  private void assertExampleRefused(Map<String, Class<?>> classes, String cause) throws Exception {
    ExampleTypes.load();
    Path copy = Libraries.copyOfTheExample(Files.createTempDirectory(directory, "copy"));
    py.exec("import sys; hidden = sys.modules.pop('example_types')");
    try {
      assertRefused(() -> TypeMap.loadPlugin(copy, substituting(classes)), cause);
      assertPython("'example_types' not in sys.modules");
    } finally {
      py.exec("sys.modules['example_types'] = hidden");
    }
  }

  private static Map<String, Class<?>> valueAndStub(Class<?> value, Class<?> stub) {
    return Map.of(
        EXAMPLE + "Fraction",
        value,
        EXAMPLE + "Fraction$Codec",
        AnyCodec.class,
        EXAMPLE + "Gauge",
        stub,
        EXAMPLE + "Gauge$Fields",
        AnyCodec.class,
        "java.util.Deque",
        Shelf.class,
        EXAMPLE + "DequeCodec",
        ShelfCodec.class);
  }

  @Test
  void aCodecAndAJySubclassMustFitTheEntrysClass() throws Exception {
    assertExampleRefused(
        Map.of(EXAMPLE + "Fraction$Codec", Parcel.Codec.class),
        "must implement ValueCodec<com.example.types.Fraction>");
    assertExampleRefused(
        Map.of(EXAMPLE + "DequeCodec", Rack.Codec.class),
        "must implement CollectionCodec<java.util.Deque>");
    assertExampleRefused(
        Map.of(EXAMPLE + "PyRandomCPeer", PyDeque.class), "must extend com.example.types.PyRandom");
  }

  @Test
  void aLoadedLibraryCannotBeGivenOtherClasses() throws Exception {
    ExampleTypes.load();
    ClassLoader other = substituting(valueAndStub(Spare.class, Unused.class));
    Path library = Libraries.extractedExample();
    assertRefused(() -> TypeMap.loadPlugin(library, other), "it is loaded already");
  }

  @Test
  void aJavaClassThatIsTakenIsADuplicate() throws Exception {
    py.set("used", new Used());
    assertExampleRefused(valueAndStub(Fraction.class, Unused.class), "has a converter already");
    assertExampleRefused(valueAndStub(String.class, Unused.class), "converted by Jynx itself");
    assertExampleRefused(valueAndStub(Spare.class, Gauge.class), "Gauge is registered already");
    assertExampleRefused(valueAndStub(Spare.class, Used.class), "or Python has used it");
    assertExampleRefused(valueAndStub(Spare.class, Spare.class), "two of its entries are for");
    assertExampleRefused(
        Map.of(EXAMPLE + "Fraction", Spare.class, EXAMPLE + "Fraction$Codec", AnyCodec.class),
        "java.util.Deque is converted by Jynx itself");
  }

  @Test
  void aRefusalAtTheLastStepLeavesItsJavaClassesAsTheyWere() throws Exception {
    class Free {}
    assertExampleRefused(valueAndStub(Spare.class, Free.class), "its name is already registered");
    py.set("free", new Free());
    py.set("spare", new Spare());
    assertPython("type(free).__basicsize__ == type(spare).__basicsize__ == object.__basicsize__");
  }
}
