package dev.jynx.tests;

import com.google.common.collect.testing.ListTestSuiteBuilder;
import com.google.common.collect.testing.MapTestSuiteBuilder;
import com.google.common.collect.testing.SetTestSuiteBuilder;
import com.google.common.collect.testing.TestStringListGenerator;
import com.google.common.collect.testing.TestStringMapGenerator;
import com.google.common.collect.testing.TestStringSetGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import com.google.common.collect.testing.features.Feature;
import com.google.common.collect.testing.features.ListFeature;
import com.google.common.collect.testing.features.MapFeature;
import dev.jynx.Py;
import dev.jynx.PyDict;
import dev.jynx.PyDictCPeer;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.PyTupleCPeer;
import dev.jynx.Python;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import junit.framework.TestSuite;

/**
 * Guava's suites for the contracts of {@code List}, {@code Map} and {@code Set}.
 *
 * <p>No test is suppressed. {@code toString} is Python's {@code str}, so a type whose text differs
 * from Java's declares that.
 */
public final class CollectionContractTest {
  /** It is never closed, because a suite has no end to hook on to. */
  private static final Python PY = Python.start();

  private CollectionContractTest() {}

  /** Found by JUnit's vintage engine. */
  public static junit.framework.Test suite() {
    PY.exec("import collections\nclass Row(tuple): pass");
    TestSuite suite = new TestSuite("Python's collections");
    suite.addTest(
        list(
            PyList.class,
            "list",
            ListFeature.GENERAL_PURPOSE,
            CollectionFeature.FAILS_FAST_ON_CONCURRENT_MODIFICATION));
    suite.addTest(list(PyTuple.class, "tuple"));
    suite.addTest(list(PyTupleCPeer.class, "Row"));
    suite.addTest(map(PyDict.class, "dict"));
    suite.addTest(map(PyDictCPeer.class, "collections.OrderedDict"));
    suite.addTest(set("set", CollectionFeature.GENERAL_PURPOSE));
    suite.addTest(set("frozenset"));
    return suite;
  }

  private static TestSuite list(Class<?> peer, String type, Feature<?>... features) {
    PyObject make = PY.eval(type);
    return ListTestSuiteBuilder.using(
            new TestStringListGenerator() {
              @Override
              @SuppressWarnings("unchecked")
              protected List<String> create(String[] elements) {
                return (List<String>) peer.cast(make.call(Py.copy(elements)));
              }
            })
        .named(type)
        .withFeatures(features)
        .withFeatures(
            CollectionSize.ANY,
            CollectionFeature.ALLOWS_NULL_VALUES,
            CollectionFeature.NON_STANDARD_TOSTRING)
        .createTestSuite();
  }

  private static TestSuite map(Class<?> peer, String type) {
    PyObject make = PY.eval(type);
    return MapTestSuiteBuilder.using(
            new TestStringMapGenerator() {
              @Override
              @SuppressWarnings("unchecked")
              protected Map<String, String> create(Map.Entry<String, String>[] entries) {
                List<PyTuple> pairs =
                    Stream.of(entries).map(e -> Py.tuple(e.getKey(), e.getValue())).toList();
                return (Map<String, String>) peer.cast(make.call(pairs));
              }
            })
        .named(type)
        .withFeatures(
            CollectionSize.ANY,
            MapFeature.GENERAL_PURPOSE,
            MapFeature.ALLOWS_NULL_KEYS,
            MapFeature.ALLOWS_NULL_VALUES,
            MapFeature.ALLOWS_ANY_NULL_QUERIES,
            CollectionFeature.KNOWN_ORDER,
            CollectionFeature.SUPPORTS_ITERATOR_REMOVE,
            CollectionFeature.NON_STANDARD_TOSTRING)
        .createTestSuite();
  }

  private static TestSuite set(String type, Feature<?>... features) {
    PyObject make = PY.eval(type);
    return SetTestSuiteBuilder.using(
            new TestStringSetGenerator() {
              @Override
              @SuppressWarnings("unchecked")
              protected Set<String> create(String[] elements) {
                return (Set<String>) make.call(Py.copy(elements));
              }
            })
        .named(type)
        .withFeatures(features)
        .withFeatures(
            CollectionSize.ANY,
            CollectionFeature.ALLOWS_NULL_VALUES,
            CollectionFeature.NON_STANDARD_TOSTRING)
        .createTestSuite();
  }
}
