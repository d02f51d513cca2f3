package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that has no file runs in a child process, which is a plain {@code python}. */
class ProcessPoolTest extends PythonTestBase {
  private static final String POINTS =
      """
      import dataclasses, math
      @dataclasses.dataclass(frozen=True)
      class Point:
          x: float
          def scaled(self): return Point(math.floor(self.x * FACTOR))
      FACTOR = 3
      def scale(point): return point.scaled()
      """;

  @TempDir Path directory;

  @BeforeEach
  void defineHelpers() {
    py.set("patience", 2 * HangLimit.SECONDS);
    py.exec(
        """
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        spawn = multiprocessing.get_context("spawn")
        def in_child(function, *arguments):
            with ProcessPoolExecutor(1, spawn) as pool:
                return pool.submit(function, *arguments).result(patience)
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spawn", "forkserver"})
  void aPoolRunsExecutedCodeAndReturnsTheParentsClass(String method) {
    TestEnvironment.assumeStartMethod(method);
    py.set("method", method);
    py.exec(POINTS);
    py.exec(
        """
        with multiprocessing.get_context(method).Pool(2) as pool:
            points = pool.map_async(scale, [Point(1), Point(2)]).get(patience)
            def defined_later(point): return type(point) is Point
            later = pool.apply_async(defined_later, [Point(1)]).get(patience)
        """);
    assertPython("points == [Point(3), Point(6)] and type(points[0]) is Point and later");
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void joblibRunsTheCurrentCodeOfEachNamespace() throws Exception {
    assertEquals("[3, 6] True\n[4, 8] True\n[3, 6] True", ChildJvm.of(Joblib.class).output());
  }

  static final class Joblib {
    public static void main(String[] arguments) {
      String run =
          """
          from joblib import Parallel, delayed
          points = Parallel(2)(delayed(scale)(Point(x)) for x in (1, 2))
          print([point.x for point in points], type(points[0]) is Point)
          """;
      try (Python py = Mode.start()) {
        py.exec(POINTS + run);
        py.exec("FACTOR = 4\n" + run);
      }
      try (Python py = Mode.start()) {
        py.exec(
            POINTS
                + "from org.w3c.dom import Node\n"
                + "def scale(point): return point.scaled() if point else Node.TEXT_NODE\n"
                + run);
      }
    }
  }

  @Test
  void theUsualKindsOfDefinitionBehaveAsInTheParent() {
    py.exec(
        """
        import abc, collections, contextlib, dataclasses, datetime, enum, functools, typing
        import xml.dom.minidom
        import numpy as np, pydantic
        T = typing.TypeVar("T")
        Id = typing.NewType("Id", int)
        Pair = collections.namedtuple("Pair", "left right")
        class Colour(enum.Enum):
            RED = 1
            GREEN = (2, 3)
            def lower(self): return self.name.lower()
        class Mode(enum.IntFlag):
            READ = 1
            WRITE = 2
        class Unit(str, enum.Enum):
            METRE = "m"
        class Holiday(datetime.date, enum.Enum):
            NEW_YEAR = (2030, 1, 1)
        @functools.singledispatch
        def kind(value): return "other"
        kind.register(int, lambda value: "int")
        class Row(typing.NamedTuple):
            key: Id
            colour: Colour = Colour.RED
            def is_first(self): return self == FIRST
        FIRST = Row(Id(1))
        class Shape(abc.ABC, typing.Generic[T]):
            kinds = []
            def __init_subclass__(cls): Shape.kinds.append(cls.__name__)
            @abc.abstractmethod
            def area(self): ...
            def describe(self): return "shape"
        class Square(Shape[int]):
            __slots__ = ("side", "__secret")
            def __init__(self, side): self.side = self.__secret = side
            def area(self): return self.side * self.__secret
            def describe(self): return super().describe() + "!"
            @property
            def double(self): return 2 * self.side
            @functools.cached_property
            def triple(self): return 3 * self.side
            @classmethod
            def unit(cls): return cls(cls.one())
            @staticmethod
            def one(): return 1
        @dataclasses.dataclass
        class Basket:
            items: list[int] = dataclasses.field(default_factory=list)
        class Order(pydantic.BaseModel):
            count: int
        class Refused(Exception): pass
        @functools.lru_cache(maxsize=None)
        def fibonacci(n): return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
        @contextlib.contextmanager
        def opened(*, value=7): yield value
        def adder(n): return lambda x: x + n
        add_two, WEIGHTS = adder(2), np.arange(3)

        def survey():
            with opened() as seven:
                square = Square.unit()
            return [
                seven, Pair(1, 2)._replace(left=3), Colour((2, 3)), Colour["RED"].lower(),
                Mode.READ | Mode.WRITE, Unit("m"), Unit.METRE.upper(), Row(Id(1)).is_first(),
                square.area(), square.describe(), square.double, square.triple, Shape.kinds,
                isinstance(square, Shape), Shape.__abstractmethods__, Basket(), repr(Basket([1])),
                dataclasses.asdict(Basket()), Order(count="3"), fibonacci(80), add_two(1),
                [int(WEIGHTS.sum()) for _ in "x"], xml.dom.minidom.parseString("<a/>").toxml(),
                Holiday.NEW_YEAR, Holiday.NEW_YEAR.year, kind(1), kind(""),
            ]
        def refuse(): raise Refused
        there, here = in_child(survey), survey()
        assert there == here and list(map(type, there)) == list(map(type, here)), there
        """);
    py.exec("try: in_child(refuse)\nexcept Refused: caught = True");
    assertPython("caught");
  }

  @Test
  void whatAnInitializerSetsLastsAndAGlobalIsSentOnce() {
    py.exec(
        """
        class Table:
            sent = 0
            def __getstate__(self):
                Table.sent += 1
                return {"rows": 5}
        table, model = Table(), None
        def prepare():
            global model
            model = 10
        def score(x): return model + table.rows + x
        with ProcessPoolExecutor(1, spawn, prepare) as pool:
            scores = list(pool.map(score, range(3)))
        """);
    assertPython("scores == [15, 16, 17] and Table.sent == 1");
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void aProcessHasWhatItNeedsOnceItHasStarted() {
    try (Python other = Mode.start()) {
      other.exec(
          """
          import multiprocessing
          spawn = multiprocessing.get_context("spawn")
          answers, words = spawn.Queue(), ["early"]
          def answer(): answers.put(words)
          child = spawn.Process(target=answer)
          child.start()
          words = ["late"]
          """);
      py.set("answers", other.get("answers"));
      py.set("child", other.get("child"));
    }
    assertPython("answers.get(timeout=patience) == ['early'] and child.join() is None");
  }

  @Test
  void aChildStartsChildrenOfItsOwn() {
    py.exec("def inner(): return 42\ndef outer(): return in_child(inner)");
    assertPython("in_child(outer) == 42");
  }

  @Test
  void aGlobalThatCannotBeSentFailsTheTaskAndIsNamed() {
    py.exec("import threading\nguard = threading.Lock()\ndef locked(): return guard.locked()");
    String message = assertRaises("ReferenceError", () -> py.exec("in_child(locked)")).getMessage();
    assertContains(message, "guard", "cannot pickle");
  }

  @Test
  void onlyAChildThatUsesJavaFails() {
    py.set("builder", new StringBuilder());
    py.exec(
        """
        import jynx
        from java.util import ArrayList
        def work(step):
            if step == "class": return ArrayList()
            if step == "object": return builder.length()
            if step == "jynx": return jynx.array("int", 1)
            if step == "import":
                from java.lang import Math
                return Math.PI
            return step
        with ProcessPoolExecutor(1, spawn) as pool:
            plain, *others = [
                pool.submit(work, step) for step in ("plain", "class", "object", "jynx", "import")
            ]
        assert plain.result() == "plain"
        errors = [repr(other.exception()) for other in others]
        """);
    assertPython("all('ReferenceError' in error and 'no JVM' in error for error in errors)");
    assertPython("'java.util.ArrayList' in errors[0] and 'builder' in errors[1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spawn", "forkserver"})
  void aScriptThatImportsJavaAtItsTopRunsInAChild(String method) throws Exception {
    TestEnvironment.assumeStartMethod(method);
    String source =
        """
        import multiprocessing, java, jynx
        from concurrent.futures import ProcessPoolExecutor
        from java.io import IOException
        from java.lang import Runnable
        from org.w3c.dom import Node
        Entry = jynx.jclass("java.util.Map$Entry")
        class Task(Runnable):
            def run(self): pass
        def parse(text: str | Node):
            try:
                return int(text)
            except IOException:
                return -1
            except ValueError:
                return 0
        if __name__ == "__main__":
            with ProcessPoolExecutor(1, multiprocessing.get_context("METHOD")) as pool:
                print(list(pool.map(parse, ["2", "x"])), type(pool.submit(Task).exception()))
        """;
    Path script = Files.writeString(directory.resolve("main.py"), source.replace("METHOD", method));
    assertEquals(
        "[2, 0] <class 'ReferenceError'>",
        ChildJvm.of(ScriptTest.RunScript.class, script.toString()).output());
  }

  @Test
  void codeThatIsExecutedAfterAScriptRunsInAChild() throws Exception {
    py.exec(Files.writeString(directory.resolve("first.py"), "pass"));
    py.exec(POINTS);
    assertPython("in_child(scale, Point(1)) == Point(3)");
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void anotherNamespacesScriptIsNotRunInTheChild() throws Exception {
    py.exec(Files.writeString(directory.resolve("first.py"), POINTS));
    try (Python other = Mode.start()) {
      other.exec(
          Files.writeString(directory.resolve("second.py"), "assert __name__ == '__main__'"));
      assertPython("in_child(scale, Point(1)) == Point(3)");
    }
  }
}
