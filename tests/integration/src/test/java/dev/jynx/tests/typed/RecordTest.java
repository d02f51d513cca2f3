package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyName;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeRef;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordTest extends TypedTestBase {
  record Item(String itemName, double price) {}

  record Node(int value, Optional<Node> next) {}

  record Page<T>(List<T> items, @PyName("n") int count) {}

  enum Colour {
    RED,
    @PyName("dark-green")
    GREEN
  }

  private static final TypeRef<List<Item>> ITEMS = new TypeRef<>() {};

  @BeforeEach
  void defineSources() {
    py.exec(
        """
        import collections, dataclasses, enum, types
        Named = collections.namedtuple("Named", "price item_name")
        @dataclasses.dataclass(slots=True)
        class Data:
            item_name: str
            price: float
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'item_name': 'tea', 'price': 2.5, 'unused': 1}",
        "{'itemName': 'tea', 'price': 2.5}",
        "collections.OrderedDict(item_name='tea', price=2.5)",
        "types.MappingProxyType({'item_name': 'tea', 'price': 2.5})",
        "Named(2.5, 'tea')",
        "Data('tea', 2.5)",
        "('tea', 2.5)",
        "__import__('pydantic').create_model('M', item_name=str, price=float)"
            + "(item_name='tea', price=2.5)",
      })
  void aRecordIsMadeFrom(String source) {
    Item tea = new Item("tea", 2.5);
    assertEquals(tea, py.eval(source).as(Item.class));
    assertEquals(List.of(tea, tea), py.eval("[" + source + ", Data('tea', 2.5)]").as(ITEMS));
  }

  @Test
  void aPandasRowGivesItsColumnsAndNotItsAttributes() {
    record Box(String name, int size) {}
    py.exec("import pandas");
    assertEquals(new Box("a", 9), py.eval("pandas.Series({'name': 'a', 'size': 9})").as(Box.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "'text'", "('tea',)", "('tea', 1.0, 2)", "[]", "object()", "len"})
  void noRecordIsMadeFrom(String source) {
    assertRefused(() -> py.eval(source).as(Item.class), "Item");
    assertRefused(() -> py.eval("[" + source + "]").as(ITEMS), "At [0]", "Item");
  }

  @Test
  void recordsNestInCollectionsArraysAndTypeArguments() {
    record Shop(Map<Colour, Item[]> shelves, Set<LocalDate> closed, double[][] grid, Object rest) {}
    py.exec("import datetime, numpy");
    Page<Shop> page =
        py.eval(
                """
                {'n': 1, 'items': ({
                    'shelves': {'RED': [Data('tea', numpy.float32(2))]},
                    'closed': {datetime.date(2020, 1, 2)},
                    'grid': [[1, 2.5], numpy.ones(1)],
                    'rest': 3,
                } for _ in range(1))}\
                """)
            .as(new TypeRef<Page<Shop>>() {});
    Shop shop = page.items().get(0);
    assertEquals(1, page.count());
    assertArrayEquals(new Item[] {new Item("tea", 2)}, shop.shelves().get(Colour.RED));
    assertEquals(Set.of(LocalDate.of(2020, 1, 2)), shop.closed());
    assertArrayEquals(new double[][] {{1, 2.5}, {1}}, shop.grid());
    assertEquals(3L, shop.rest());
  }

  @Test
  void aMismatchNamesItsPath() {
    py.exec("items = [Data('tea', 1)] * 3 + [Data('cake', 'free')]");
    assertEquals(
        "At [3].price: Cannot convert Python's str to double.",
        assertRefused(() -> py.get("items").as(ITEMS)).getMessage());
    assertRefused(
        () ->
            py.eval("{'a': {'n': 4, 'items': items}}")
                .as(new TypeRef<Map<String, Page<Item>>>() {}),
        "At ['a'].items[3].price:");
  }

  @Test
  void aValueWithNoExactContentIsNamedByItsPath() {
    record Price(BigDecimal amount) {}
    py.exec("import decimal");
    assertRefused(
        () -> py.eval("[{'amount': decimal.Decimal('NaN')}]").as(Price[].class),
        "At [0].amount:",
        "NaN");
  }

  @Test
  void aMissingFieldIsNamedAndNeverInserted() {
    py.exec("partial = collections.defaultdict(str, price=1)");
    assertRefused(
        () -> py.get("partial").as(Item.class), "At .itemName:", "key itemName or item_name");
    assertPython("list(partial) == ['price']");
  }

  @Test
  void onlyAMappingMayLeaveOutAnOptional() {
    assertEquals(new Node(1, Optional.empty()), py.eval("{'value': 1}").as(Node.class));
    assertRefused(() -> py.eval("types.SimpleNamespace(value=1)").as(Node.class), "attribute next");
  }

  @Test
  void aConstructorsRefusalHasItsPathAndItsCause() {
    record Age(int years) {
      Age {
        if (years < 0) {
          throw new IllegalArgumentException("unborn");
        }
      }
    }
    ConversionException refusal =
        assertRefused(() -> py.eval("[(1,), (-1,)]").as(Age[].class), "At [1]:", "unborn");
    assertInstanceOf(IllegalArgumentException.class, refusal.getCause());
  }

  @Test
  void anErrorInAPropertyIsRaised() {
    py.exec("class Broken:\n  item_name = 'x'\n  price = property(lambda self: 1 / 0)");
    assertRaises("ZeroDivisionError", () -> py.eval("Broken()").as(Item.class));
  }

  @Test
  void cyclicDataIsRefusedAndSharedDataIsNot() {
    record Tree(List<Tree> children) {}
    py.exec("leaf = {'children': []}; tree = {'children': [leaf, leaf]}");
    assertEquals(2, py.get("tree").as(Tree.class).children().size());
    py.exec("leaf['children'] += [tree, tree]");
    assertRefused(
        () -> py.get("tree").as(Tree.class), "At .children[0].children[0]:", "holds itself");
  }

  @Test
  void dataConvertsToADepthOf1000() {
    py.exec("node = None\nfor i in range(1000): node = {'value': i, 'next': node}");
    assertEquals(998, py.get("node").as(Node.class).next().orElseThrow().value());
    String message =
        assertRefused(() -> py.eval("{'value': 0, 'next': node}").as(Node.class), "over 1000 deep")
            .getMessage();
    assertTrue(message.length() < 400, message);
  }

  @Test
  void aTypeThatHasNoEndIsRefused() {
    record Nest<T>(Nest<List<T>> next) {}
    assertRefused(() -> py.eval("{'next': None}").as(Nest.class), "over 500");
  }

  @Test
  void aListOfRecordsTakesAsFewCrossingsAsOneRecord() {
    Crossings crossings = Crossings.in(py);
    PyObject one = py.eval("[Data('a', 1)]");
    PyObject many = py.eval("[Data('a', i) for i in range(5000)]");
    assertEquals(crossings.during(() -> one.as(ITEMS)), crossings.during(() -> many.as(ITEMS)));
    assertEquals(crossings.during(many::len), crossings.during(() -> many.as(ITEMS)));
  }

  @Test
  void anEnumConstantIsFoundByItsName() {
    py.exec(
        """
        class Plain(enum.Enum): RED = 7
        class Text(str, enum.Enum): RED = "dark-green"
        class Flags(enum.IntFlag): RED = 1; BLUE = 2
        """);
    assertEquals(Colour.RED, py.eval("'RED'").as(Colour.class));
    assertEquals(Colour.GREEN, py.eval("'dark-green'").as(Colour.class));
    assertEquals(Colour.RED, py.eval("Text.RED").as(Colour.class));
    assertArrayEquals(
        new Colour[] {Colour.RED, Colour.RED, Colour.RED, null},
        py.eval("[Plain.RED, Text.RED, Flags.RED, None]").as(Colour[].class));
    assertRefused(() -> py.eval("'red'").as(Colour.class), "'red'", "RED, dark-green");
    assertRefused(() -> py.eval("[Flags(0)]").as(Colour[].class), "At [0]:", "no constant");
    assertRefused(() -> py.eval("0").as(Colour.class), "Python's int");
    assertRefused(() -> py.eval("object()").as(Colour.class), "Python's object");
  }

  @Test
  void anOptionalIsEmptyForNone() {
    assertEquals(Optional.empty(), py.eval("None").as(Optional.class));
    assertEquals(Optional.of(1), py.eval("1").as(new TypeRef<Optional<Integer>>() {}));
    assertEquals(OptionalInt.of(1), py.eval("1").as(OptionalInt.class));
    assertEquals(OptionalLong.empty(), py.eval("None").as(OptionalLong.class));
    assertEquals(OptionalDouble.of(1), py.eval("1").as(OptionalDouble.class));
    assertEquals(
        List.of(Optional.empty(), Optional.of(new Item("a", 1))),
        py.eval("[None, Data('a', 1)]").as(new TypeRef<List<Optional<Item>>>() {}));
  }

  @Test
  void anOptionalThatPassesThroughPythonIsNotWrappedAgain() {
    Optional<String> note = Optional.of("a");
    assertSame(note, py.eval("lambda x: x").call(note).as(Optional.class));
    assertEquals(
        OptionalInt.of(1), py.eval("lambda x: x").call(OptionalInt.of(1)).as(OptionalInt.class));
    assertEquals(
        List.of(Optional.empty()),
        py.eval("lambda x: [x]").call(Optional.empty()).as(new TypeRef<List<Optional<Item>>>() {}));
  }

  @Test
  void aRecordThatPassesThroughPythonIsItself() {
    Item tea = new Item("tea", 1);
    assertSame(tea, py.eval("lambda x: [x]").call(tea).as(ITEMS).get(0));
  }

  @Test
  void aCopyOfARecordIsADictThatConvertsBack() {
    record Order(Page<Item> page, Colour colour, Optional<String> note, OptionalInt table) {}
    Order order =
        new Order(
            new Page<>(List.of(new Item("tea", 2.5)), 1),
            Colour.GREEN,
            Optional.empty(),
            OptionalInt.of(4));
    assertEquals(
        "{'page': {'items': [{'itemName': 'tea', 'price': 2.5}], 'n': 1}, 'colour': 'dark-green',"
            + " 'note': None, 'table': 4}",
        repr(Py.copy(order)));
    assertEquals(order, py.eval("lambda x: x").call(Py.copy(order)).as(Order.class));
  }

  @Test
  void aCopyKeepsSharedAndCyclicRecordsAndRefusesDeepOnes() {
    record Tree(List<Tree> children) {}
    Tree tree = new Tree(new ArrayList<>());
    tree.children().add(tree);
    py.set("tree", Py.copy(tree));
    assertPython("tree['children'][0] is tree");

    Node chain = new Node(0, Optional.empty());
    for (int i = 0; i < 2000; i++) {
      chain = new Node(i, Optional.of(chain));
    }
    Object deep = Py.copy(chain);
    assertRefused(() -> py.set("deep", deep), "over 1000 deep");
  }

  @Test
  void aFailedConversionLeaksNoHandles() {
    record Holder(PyObject object, int number) {}
    PyObject source = py.eval("[(object(), 'x') for _ in range(1000)]");
    Python.collect();
    long before = Python.stats().liveHandles();
    assertRefused(() -> source.as(Holder[].class), "At [0].number");
    Python.collect();
    assertTrue(Python.stats().liveHandles() <= before);
  }
}
