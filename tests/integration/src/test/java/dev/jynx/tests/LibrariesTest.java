package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.PythonTestBase;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Real extension modules, on data that comes from Java. */
class LibrariesTest extends PythonTestBase {
  private static Map<String, Object> sale(String city, int amount) {
    return new TreeMap<>(Map.of("amount", amount, "city", city));
  }

  @Test
  void numpyTakesJavaListsAndKeywords() {
    PyObject np = py.importModule("numpy");
    assertEquals(3.0, np.invoke("mean", List.of(1.0, 2.0, 6.0)).asDouble());
    assertArrayEquals(
        new double[] {0, 0.25, 0.5, 0.75, 1},
        np.invoke("linspace", 0, 1, Py.kw("num", 5)).as(double[].class));
  }

  @Test
  void anNdarrayConvertsWhateverItsStridesAndByteOrder() {
    py.exec("import numpy as np");
    assertArrayEquals(new double[] {4, 2, 0}, py.eval("np.arange(5.0)[::-2]").as(double[].class));
    assertArrayEquals(new int[] {1, 258}, py.eval("np.array([1, 258], '>i4')").as(int[].class));
    assertArrayEquals(new long[] {255}, py.eval("np.array([255], 'u1')").as(long[].class));
    assertThrows(
        ConversionException.class, () -> py.eval("np.array([2**63], 'u8')").as(long[].class));
  }

  @Test
  void pandasGroupsJavaRows() {
    List<Map<String, Object>> rows = List.of(sale("Oslo", 3), sale("Lima", 4), sale("Oslo", 5));
    PyObject totals =
        py.importModule("pandas")
            .invoke("DataFrame", rows)
            .invoke("groupby", "city")
            .getItem("amount")
            .invoke("sum");
    assertEquals(Map.of("Lima", 4L, "Oslo", 8L), totals.invoke("to_dict").toJava());
  }

  @Test
  void aDataFrameIsNotMistakenForItsLabels() {
    py.exec("import pandas, jynx; frame = pandas.DataFrame([[5.0, 6.0], [7.0, 8.0]])");
    PyObject frame = py.get("frame");
    for (Class<?> type : List.of(double[].class, double[][].class, Stream.class)) {
      assertThrows(ConversionException.class, () -> frame.as(type));
    }
    assertThrows(ConversionException.class, () -> frame.as(new TypeRef<List<Double>>() {}));
    assertThrows(PyException.class, () -> py.exec("jynx.jclass('java.util.List').copyOf(frame)"));
    assertArrayEquals(
        new double[][] {{5, 6}, {7, 8}}, frame.invoke("to_numpy").as(double[][].class));
    assertArrayEquals(new double[] {5, 7}, frame.getItem(0).as(double[].class));
  }

  @Test
  void jsonYamlAndPickleTreatJavaCollectionsAsPythonsOwn() {
    List<Object> rows = List.of(sale("Oslo", 3));
    assertEquals(
        "[{\"amount\": 3, \"city\": \"Oslo\"}]",
        py.importModule("json").invoke("dumps", rows).asString());
    assertEquals(
        "- amount: 3\n  city: Oslo\n",
        py.importModule("yaml").invoke("safe_dump", rows).asString());
    PyObject pickle = py.importModule("pickle");
    assertEquals(
        "[{'amount': 3, 'city': 'Oslo'}]",
        repr(pickle.invoke("loads", pickle.invoke("dumps", rows))));
  }

  @Test
  void pydanticValidatesAJavaMapStrictly() {
    py.exec("import pydantic\nclass Sale(pydantic.BaseModel):\n  city: str\n  amount: int");
    PyObject sale = py.get("Sale").invoke("model_validate", sale("Oslo", 3), Py.kw("strict", true));
    assertEquals(3, sale.getAttr("amount").asLong());
  }
}
