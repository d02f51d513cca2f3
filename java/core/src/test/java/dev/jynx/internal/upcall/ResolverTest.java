package dev.jynx.internal.upcall;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.types.Cast;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Where javac would accept the call, the expected overload is the one that it calls here. */
class ResolverTest {
  /** Each method gives its own parameters. */
  public static class Sample {
    public static String number(int value) {
      return "int";
    }

    public static String number(long value) {
      return "long";
    }

    public static String number(double value) {
      return "double";
    }

    public static String number(Object value) {
      return "Object";
    }

    public static String widened(double value) {
      return "double";
    }

    public static String widened(Integer value) {
      return "Integer";
    }

    public static String nearest(Object value) {
      return "Object";
    }

    public static String nearest(Collection<?> value) {
      return "Collection";
    }

    public static String nearest(List<?> value) {
      return "List";
    }

    public static String gathered(Object first, Object second) {
      return "Object,Object";
    }

    public static String gathered(int... all) {
      return "int[]";
    }

    public static String tied(CharSequence value) {
      return "CharSequence";
    }

    public static String tied(Serializable value) {
      return "Serializable";
    }

    public static String narrow(short value) {
      return "short";
    }

    public static String narrow(byte value) {
      return "byte";
    }

    public static String inexact(float value) {
      return "float";
    }

    public static String inexact(BigDecimal value) {
      return "BigDecimal";
    }
  }

  private static Resolver.Outcome choose(String name, Object... arguments) {
    List<Invocable> candidates =
        Stream.of(Sample.class.getMethods())
            .filter(method -> method.getName().equals(name))
            .map(method -> new Invocable(new Access.Reached(method, Sample.class), false, null))
            .toList();
    return new Resolver(Arrays.asList(arguments)).choose(candidates);
  }

  /** The parameters of each best overload. */
  private static String best(String name, Object... arguments) {
    List<String> all = new ArrayList<>();
    for (Invocable overload : choose(name, arguments).best()) {
      all.add(String.join(",", Stream.of(overload.parameters).map(Class::getSimpleName).toList()));
    }
    return String.join(" or ", all.stream().sorted().toList());
  }

  @Test
  void aNumberChoosesAsItsLiteralDoes() {
    assertEquals(Sample.number(1), best("number", 1L));
    assertEquals(Sample.number(2147483648L), best("number", 2147483648L));
    assertEquals(Sample.number(0.5), best("number", 0.5));
    assertEquals(Sample.number(true), best("number", true));
    assertEquals(Sample.number(BigInteger.TEN.pow(30)), best("number", BigInteger.TEN.pow(30)));
  }

  @Test
  void wideningComesBeforeBoxing() {
    assertEquals(Sample.widened(1), best("widened", 1L));
  }

  @Test
  void aCastGivesTheStaticType() {
    assertEquals(
        Sample.number((long) Integer.parseInt("1")), best("number", new Cast(1L, long.class)));
    Collection<?> items = new ArrayList<>();
    assertEquals(Sample.nearest(items), best("nearest", new Cast(items, Collection.class)));
  }

  @Test
  void theMostSpecificOverloadWins() {
    assertEquals(Sample.nearest(new ArrayList<>()), best("nearest", new ArrayList<>()));
    assertEquals(Sample.nearest(null), best("nearest", (Object) null));
  }

  @Test
  void boxingComesBeforeGatheringAnArray() {
    assertEquals(Sample.gathered(1, 2), best("gathered", 1L, 2L));
    assertFalse(choose("gathered", 1L, 2L).spread());
    assertEquals(Sample.gathered(1, 2, 3), best("gathered", 1L, 2L, 3L));
    assertTrue(choose("gathered").spread());
  }

  @Test
  void whatJavacFindsAmbiguousStaysSo() {
    assertEquals("CharSequence or Serializable", best("tied", "text"));
  }

  @Test
  void whatJavacRefusesTakesTheConversionThatLosesLeast() {
    assertEquals("short", best("narrow", 1L));
    assertTrue(choose("narrow", 1L).converts());
    assertEquals("BigDecimal", best("inexact", 0.1));
    assertEquals("", best("narrow", "text"));
  }
}
