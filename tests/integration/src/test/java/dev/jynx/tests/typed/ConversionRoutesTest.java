package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.ConversionException;
import dev.jynx.PyException;
import dev.jynx.Python;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.Mode;
import java.io.File;
import java.lang.reflect.Array;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each value gives one result for a Java type, by whichever route it reaches that type. */
public class ConversionRoutesTest {
  private static final String TABLE =
      """
      1                        | int               | Integer 1
      2.0                      | int               | Integer 2
      2.5                      | int               | refused
      2**31                    | int               | refused
      True                     | int               | refused
      '1'                      | int               | refused
      Decimal('2.00')          | int               | Integer 2
      HTTPStatus.OK            | int               | Integer 200
      np.uint8(7)              | int               | Integer 7
      None                     | Long              | null
      1                        | Long              | Long 1
      -128                     | byte              | Byte -128
      128                      | byte              | refused
      2**70                    | BigInteger        | BigInteger 1180591620717411303424
      1                        | double            | Double 1.0
      2**53 + 1                | double            | refused
      Decimal('0.1')           | double            | refused
      0.1                      | float             | Float 0.1
      np.float64(0.1)          | float             | Float 0.1
      3.4028235e38             | float             | Float 3.4028235E38
      1e-60                    | float             | Float 0.0
      -inf                     | float             | Float -Infinity
      1e39                     | float             | refused
      2**24 + 1                | float             | refused
      Decimal('0.5')           | float             | Float 0.5
      Decimal('0.1')           | float             | refused
      round(53.973, 2)         | BigDecimal        | BigDecimal 53.97
      7                        | BigDecimal        | BigDecimal 7
      inf                      | BigDecimal        | refused
      'a'                      | char              | Character a
      'ab'                     | char              | refused
      1                        | String            | refused
      'A'                      | Grade             | Grade A
      Letter.B                 | Grade             | Grade B
      'C'                      | Grade             | refused
      1                        | Optional<Long>    | Optional Long 1
      None                     | Optional<Long>    | Optional null
      'a'                      | Optional<Long>    | refused
      'A'                      | Optional<Grade>   | Optional Grade A
      2.0                      | OptionalInt       | OptionalInt OptionalInt[2]
      {'x': 1, 'y': 0.1}       | Point             | Point Point[x=1, y=0.1]
      (1, 2)                   | Point             | Point Point[x=1, y=2.0]
      SimpleNamespace(x=1,y=2) | Point             | Point Point[x=1, y=2.0]
      {'x': 1}                 | Point             | refused
      Host()                   | Greeter           | greets Hello
      object()                 | Greeter           | refused
      'ab'                     | Shouter           | shouts AB
      lambda: 'AB'             | Shouter           | shouts AB
      MOMENT                   | Instant           | Instant 2024-01-02T00:00:00Z
      datetime(2024, 1, 2)     | Instant           | refused
      (1, 2.0)                 | List<Integer>     | [Integer 1, Integer 2]
      (1, 2.5)                 | List<Integer>     | refused
      range(2)                 | List<Short>       | [Short 0, Short 1]
      ('A',)                   | List<Grade>       | [Grade A]
      (1,)                     | Set<Long>         | [Long 1]
      OrderedDict(a=0.1)       | Map<String,Float> | [[String a, Float 0.1]]
      np.array([0.1])          | float[]           | [Float 0.1]
      np.array([1e39])         | float[]           | refused
      ((0.1, 1),)              | float[][]         | [[Float 0.1, Float 1.0]]
      ((1, 2),)                | Point[]           | [Point Point[x=1, y=2.0]]
      'ab'                     | char[]            | [Character a, Character b]
      (1, 2)                   | Stream<Integer>   | [Integer 1, Integer 2]
      """;

  /** A class for each row, where {@code $T} is the type and {@code $B} is its box. */
  private static final String ROUTES =
      """
      public static class Row$N {
        public interface Source { $T get(); }
        public record Holder($T value) {}
        public static $T field;
        public static void take($T value) { field = value; }
        public static void takeList(List<$B> values) { field = values.get(0); }
        public static void takeMany(int first, $T... values) { field = values[1]; }
        public static void ask(Source source) { field = source.get(); }

        static Object run(Python py, String statement) {
          py.exec(statement.replace("Row", "Rows.Row$N"));
          return field;
        }

        static Object fill(Python py, String method, boolean wraps) {
          List<$B> list = new ArrayList<$B>() {};
          py.eval("lambda items: items." + method + "(value)").call(wraps ? Py.wrap(list) : list);
          return list.get(0);
        }

        public static Map<String, Callable<Object>> routes(Python py) {
          Map<String, Callable<Object>> all = new TreeMap<>();
          TypeRef<$B> type = new TypeRef<$B>() {};
          all.put("as", () -> py.get("value").as(type));
          all.put("item", () -> py.eval("[value]").as(new TypeRef<List<$B>>() {}).get(0));
          all.put("component", () -> py.eval("(value,)").as(Holder.class).value());
          all.put("interface", () -> py.eval("lambda: value").as(Source.class).get());
          all.put("callEach", () -> py.eval("lambda _: value").callEach(List.of(0), type).get(0));
          all.put("parameter", () -> run(py, "Row.take(value)"));
          all.put("linked call", () -> run(py, "for _ in range(300): Row.take(value)"));
          all.put("item of a parameter", () -> run(py, "Row.takeList([value])"));
          all.put("varargs", () -> run(py, "Row.takeMany(0, value, value)"));
          all.put("field", () -> run(py, "Row.field = value"));
          all.put("callback", () -> run(py, "Row.ask(lambda: value)"));
          all.put("wrapper's append", () -> fill(py, "append", true));
          all.put("wrapper's add", () -> fill(py, "add", true));
          all.put("write-back", () -> fill(py, "append", false));
          return all;
        }
      }
      """;

  private static final String HEADER =
      """
      import dev.jynx.*;
      import dev.jynx.tests.typed.ConversionRoutesTest.*;
      import java.math.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.Callable;
      import java.util.stream.Stream;
      public class Rows {
      """;

  private static final Map<String, String> BOXES =
      Map.of(
          "int",
          "Integer",
          "byte",
          "Byte",
          "char",
          "Character",
          "float",
          "Float",
          "double",
          "Double");

  public enum Grade {
    A,
    B
  }

  public record Point(int x, float y) {}

  public interface Greeter {
    String greet();

    void leave();
  }

  public interface Shouter {
    String upper();
  }

  @TempDir Path directory;

  @Test
  void everyRouteGivesWhatTheTableSays() throws Exception {
    List<String[]> rows = TABLE.lines().map(line -> line.split(" +\\| ")).toList();
    List<String> wrong = new ArrayList<>();
    try (URLClassLoader loader = compile(rows);
        Python py = Mode.builder().classLoader(loader).start()) {
      py.exec(
          """
          import enum, jynx, numpy as np
          from collections import OrderedDict
          from datetime import datetime, timezone
          from decimal import Decimal
          from http import HTTPStatus
          from math import inf
          from types import SimpleNamespace
          Rows = jynx.jclass('Rows')
          Letter = enum.IntEnum('Letter', 'A B')
          MOMENT = datetime(2024, 1, 2, tzinfo=timezone.utc)
          class Host:
              def greet(self): return 'Hello'
              def leave(self): pass
          """);
      for (int i = 0; i < rows.size(); i++) {
        String[] row = rows.get(i);
        py.exec("value = " + row[0]);
        Object routes =
            loader.loadClass("Rows$Row" + i).getMethod("routes", Python.class).invoke(null, py);
        for (Map.Entry<?, ?> route : ((Map<?, ?>) routes).entrySet()) {
          String actual = outcome((Callable<?>) route.getValue());
          // A dict in a mirror stays Python's to change, so no record may stand for it.
          boolean staysADict = route.getKey().equals("write-back") && row[0].startsWith("{");
          if (!actual.equals(staysADict ? "refused" : row[2])) {
            wrong.add("%s as %s by %s: %s".formatted(row[0], row[1], route.getKey(), actual));
          }
        }
      }
    }
    assertEquals("", String.join("\n", wrong));
  }

  private URLClassLoader compile(List<String[]> rows) throws Exception {
    StringBuilder source = new StringBuilder(HEADER);
    for (int i = 0; i < rows.size(); i++) {
      String type = rows.get(i)[1];
      source.append(
          ROUTES
              .replace("$N", "" + i)
              .replace("$T", type)
              .replace("$B", BOXES.getOrDefault(type, type)));
    }
    Path file = Files.writeString(directory.resolve("Rows.java"), source + "}");
    String path = location(TypeRef.class) + File.pathSeparator + location(getClass());
    String[] options = {"-proc:none", "-nowarn", "-cp", path, file.toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, options));
    return new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader());
  }

  private static Path location(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static String outcome(Callable<?> route) throws Exception {
    try {
      return show(route.call());
    } catch (ConversionException refused) {
      return "refused";
    } catch (PyException raised) {
      Set<String> refusals = Set.of("TypeError", "OverflowError", "ConversionError");
      return refusals.stream().anyMatch(raised.getMessage()::contains) ? "refused" : "" + raised;
    }
  }

  private static String show(Object value) {
    if (value == null) {
      return "null";
    } else if (value instanceof Optional<?> optional) {
      return "Optional " + show(optional.orElse(null));
    } else if (value instanceof Greeter greeter) {
      return "greets " + greeter.greet();
    } else if (value instanceof Shouter shouter) {
      return "shouts " + shouter.upper();
    } else if (value instanceof Map<?, ?> map) {
      return show(map.entrySet().stream().map(it -> List.of(it.getKey(), it.getValue())));
    } else if (value instanceof Collection<?> items) {
      return show(items.stream());
    } else if (value.getClass().isArray()) {
      return show(IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)));
    } else if (value instanceof Stream<?> items) {
      return items.map(ConversionRoutesTest::show).toList().toString();
    }
    return value.getClass().getSimpleName() + " " + value;
  }
}
