package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.jynx.Py;
import dev.jynx.PyName;
import dev.jynx.PyObject;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BeanTest extends TypedTestBase {
  public static class Entity<K> {
    private K id;

    public K getId() {
      return id;
    }

    public void setId(K id) {
      this.id = id;
    }
  }

  public static class Sale extends Entity<Integer> {
    private String region = "nowhere";
    private double netAmount;
    private boolean paid;
    private final String currency = "EUR";
    private Sale refund;

    static Sale of(int id, String region, double netAmount) {
      Sale sale = new Sale();
      sale.setId(id);
      sale.region = region;
      sale.netAmount = netAmount;
      return sale;
    }

    public String getRegion() {
      return region;
    }

    public void setRegion(String region) {
      if ("".equals(region)) {
        throw new IllegalArgumentException("a region has a name");
      }
      this.region = region;
    }

    public double getNetAmount() {
      return netAmount;
    }

    public Sale setNetAmount(double netAmount) {
      this.netAmount = netAmount;
      return this;
    }

    public boolean isPaid() {
      return paid;
    }

    public void setPaid(boolean paid) {
      this.paid = paid;
    }

    public String getCurrency() {
      return currency;
    }

    public Sale getRefund() {
      return refund;
    }

    public void setRefund(Sale refund) {
      this.refund = refund;
    }

    public double getGross() {
      return netAmount * 2;
    }

    @Override
    public String toString() {
      return getId() + " " + region + " " + netAmount + " " + paid;
    }
  }

  public static class Fields {
    @PyName("n")
    public int count;

    public List<Fields> parts;
  }

  public static final class Fixed {
    private final String name;
    private final LocalDate day;

    @java.beans.ConstructorProperties({"day", "name"})
    public Fixed(LocalDate day, String name) {
      this.day = day;
      this.name = name;
    }

    public String getName() {
      return name;
    }

    public LocalDate getDay() {
      return day;
    }
  }

  public static class Service {
    private final String name = "service";
    public int size = 3;

    public Service(int unnamed) {}

    public String getName() {
      return name;
    }

    public int getSize() {
      return 4;
    }

    public int getCount() {
      return 5;
    }

    public int count() {
      return 6;
    }

    public static String take(Sale sale) {
      return "bean " + sale;
    }

    public static String take(Priced priced) {
      return "interface " + priced.getUnitPrice();
    }

    public static int rows(List<Sale> sales) {
      return sales.size();
    }
  }

  public interface Priced {
    double getUnitPrice();
  }

  interface Model {
    String name();

    boolean isFitted();

    int getMaxDepth();

    void setMaxDepth(int depth);
  }

  record Row(String name, Integer count, Double share, double weight, LocalDateTime seen) {}

  private static final TypeRef<List<Sale>> SALES = new TypeRef<>() {};
  private static final TypeRef<List<Row>> ROWS = new TypeRef<>() {};

  @Test
  void aCopyIsADictOfTheDataInTheOrderOfTheFields() {
    assertEquals(
        "{'id': 1, 'region': 'north', 'netAmount': 2.5, 'paid': False, 'currency': 'EUR',"
            + " 'refund': None}",
        repr(Py.copy(Sale.of(1, "north", 2.5))));
  }

  @Test
  void beansThatLeadToEachOtherAreCopiedOnce() {
    Sale sale = Sale.of(1, "north", 2.5);
    sale.setRefund(sale);
    py.set("sale", Py.copy(sale));
    assertPython("sale['refund'] is sale");
    assertRefused(() -> py.get("sale").as(Sale.class), "holds itself");
  }

  @Test
  void aClassThatCannotBeMadeFromItsPropertiesStaysInJava() {
    Service service = new Service(0);
    assertSame(service, py.eval("lambda x: x").call(Py.copy(service)).toJava());
    assertRefused(() -> py.eval("{'name': 'a'}").as(Service.class), "dict");
  }

  @Test
  void aBeanIsMadeFromKeysOrAttributesAndKeepsItsDefaults() {
    py.exec("from types import SimpleNamespace");
    for (String maker : List.of("dict", "SimpleNamespace")) {
      Sale sale = py.eval(maker + "(id=7, net_amount=3, paid=True, currency='USD')").as(Sale.class);
      assertEquals("7 nowhere 3.0 true", sale.toString());
      assertEquals(Integer.valueOf(7), sale.getId());
      assertEquals("EUR", sale.getCurrency());
    }
  }

  @Test
  void whatDoesNotFitIsRefusedWithItsPlace() {
    assertRefused(() -> py.eval("[{'refund': {'paid': 1}}]").as(SALES), "[0].refund.paid");
    assertRefused(() -> py.eval("{'region': ''}").as(Sale.class), "a region has a name");
    assertRefused(() -> py.eval("{'other': 1}").as(Sale.class), "none of the properties of Sale");
    assertRefused(() -> py.eval("'text'").as(Sale.class), "str");
  }

  @Test
  void publicFieldsAndNamedConstructorsServeToo() {
    Fields fields = py.eval("{'n': 1, 'parts': [{'n': 2}]}").as(Fields.class);
    assertEquals("{'n': 1, 'parts': [{'n': 2, 'parts': None}]}", repr(Py.copy(fields)));
    Fixed given = new Fixed(LocalDate.of(2020, 1, 2), "a");
    Fixed back = py.eval("dict").call(Py.copy(given)).as(Fixed.class);
    assertEquals(List.of("a", given.getDay()), List.of(back.getName(), back.getDay()));
    assertRefused(() -> py.eval("{'name': 'a'}").as(Fixed.class), "needs the key day");
  }

  @Test
  void aJavaBeanInPythonsListIsItself() {
    Sale sale = new Sale();
    assertSame(sale, py.eval("lambda x: [x]").call(sale).as(SALES).get(0));
  }

  @Test
  void propertiesAreAttributesWhereNoMemberHasTheName() {
    Sale sale = Sale.of(1, "north", 2.5);
    py.set("sale", sale);
    py.set("service", new Service(0));
    assertPython("(sale.id, sale.region, sale.paid, sale.gross) == (1, 'north', False, 5.0)");
    py.exec("sale.region = 'south'; sale.paid = True; sale.netAmount += 1");
    assertEquals("1 south 3.5 true", sale.toString());
    assertRaises("AttributeError", () -> py.exec("sale.currency = 'USD'"));
    assertPython("(service.size, service.count(), service.name) == (3, 6, 'service')");
    py.set("buffer", ByteBuffer.allocate(8));
    assertPython("not hasattr(buffer, 'int') and not hasattr(sale, 'class')");
  }

  @Test
  void aPythonSubclassKeepsItsOwnAttributes() {
    py.set("base", Sale.class);
    py.exec(
        """
        import jynx
        class Own(jynx.jclass(base)):
            def __init__(self):
                super().__init__()
                self.region = ['own']
            def getRegion(self):
                return self.region[0]
        own = Own()
        """);
    assertEquals("own", py.get("own").as(Sale.class).getRegion());
    assertPython("own.currency == 'EUR'");
  }

  @Test
  void aBeanIsTheLastChoiceAmongOverloads() {
    py.set("service", new Service(0));
    py.exec("class Item: unit_price = 2\nimport pandas");
    assertPython("service.take(Item()) == 'interface 2.0'");
    assertPython("service.take({'id': 1}) == 'bean 1 nowhere 0.0 false'");
    assertPython("service.rows(pandas.DataFrame({'id': [1, 2]})) == 2");
  }

  @Test
  void anInterfacesAccessorsUseAttributes() {
    py.exec(
        """
        class Tree:
            name, max_depth = 'tree', 3
            fitted = property(lambda self: self.max_depth > 3)
        tree = Tree()
        """);
    Model model = py.get("tree").as(Model.class);
    assertFalse(model.isFitted());
    model.setMaxDepth(5);
    assertEquals(
        List.of("tree", true, 5), List.of(model.name(), model.isFitted(), model.getMaxDepth()));
    assertRefused(() -> py.get("tree").as(Priced.class), "getUnitPrice");
  }

  @Test
  void beansGoToAFrameAndBack() {
    List<Sale> sales = List.of(Sale.of(1, "north", 2.5), Sale.of(2, null, 4));
    PyObject frame = py.importModule("pandas").invoke("DataFrame", Py.copy(sales));
    assertArrayEquals(new double[] {2.5, 4}, frame.getItem("netAmount").as(double[].class));
    assertEquals(sales.toString(), frame.as(SALES).toString());
    assertEquals(
        sales.toString(), Arrays.toString(frame.invoke("set_index", "id").as(Sale[].class)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "frame",
        "frame.astype({'name': 'string', 'count': 'Int64', 'share': 'Float64'})",
        "frame.astype({'name': 'category'})",
        "pyarrow.Table.from_pandas(frame).set_column(3, 'weight', [[1.0, nan]])"
      })
  void missingValuesAreNulls(String source) {
    py.exec(
        """
        import pandas, pyarrow
        from math import nan
        frame = pandas.DataFrame({
            'name': ['a', None], 'count': [1, None], 'share': [0.5, nan], 'weight': [1, nan],
            'seen': pandas.to_datetime(['2020-01-02 03:04:05.000000006', None]), 'unused': [1j.real, 2],
        })
        """);
    assertEquals(
        List.of(
            new Row("a", 1, 0.5, 1, LocalDateTime.of(2020, 1, 2, 3, 4, 5, 6)),
            new Row(null, null, null, Double.NaN, null)),
        py.eval(source).as(ROWS));
  }

  @Test
  @InProcessOnly("polars' threads are tried in this process")
  void aPolarsFrameKeepsItsNanoseconds() throws Exception {
    TestEnvironment.assumeInstalled("polars");
    py.exec(
        """
        import polars
        frame = polars.DataFrame({
            'name': [None], 'count': [1], 'share': [None], 'weight': [2.0],
            'seen': polars.Series([6]).cast(polars.Datetime('ns')),
        })
        """);
    assertEquals(
        List.of(new Row(null, 1, null, 2, LocalDateTime.of(1970, 1, 1, 0, 0, 0, 6))),
        py.get("frame").as(ROWS));
  }

  @Test
  void aFrameThatDoesNotFitSaysWhere() {
    py.exec("import pandas");
    assertRefused(() -> py.eval("pandas.DataFrame({'name': ['a']})").as(ROWS), "count");
    assertRefused(() -> py.eval("pandas.DataFrame({'id': [1, 1.5]})").as(SALES), "[1].id");
    assertRefused(
        () -> py.eval("pandas.DataFrame([[1, 2]], columns=['id', 'id'])").as(SALES),
        "several columns named 'id'");
    assertEquals(List.of(), py.eval("pandas.DataFrame()").as(ROWS));
  }
}
