package dev.jynx.internal.convert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.TypeRef;
import dev.jynx.internal.embed.InProcess;
import dev.jynx.internal.wire.Want;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The values are those that {@link PyObject#toJava} gives. */
class TargetTest {
  private record Row<T>(String name, List<T> values) {}

  private static Target of(TypeRef<?> type) {
    return Target.of(type.type());
  }

  private static String refusal(Target target, Object value) {
    return assertThrows(ConversionException.class, () -> target.convert(value)).getMessage();
  }

  @AfterAll
  static void noneOfThisNeededPython() {
    assertFalse(InProcess.isRunning());
  }

  @Test
  void equalTypesShareOneTarget() {
    assertSame(of(new TypeRef<Map<String, int[]>>() {}), of(new TypeRef<Map<String, int[]>>() {}));
  }

  @Test
  void noneIsNullUnlessThatCannotBe() {
    assertNull(Target.of(Integer.class).convert(null));
    assertEquals(OptionalInt.empty(), Target.of(OptionalInt.class).convert(null));
    assertEquals("Cannot convert Python's NoneType to int.", refusal(Target.of(int.class), null));
  }

  @Test
  void anOptionalConvertsWhatItHolds() {
    Target target = of(new TypeRef<Optional<Short>>() {});

    assertEquals(Optional.of((short) 7), target.convert(7L));
    assertEquals(Optional.of((short) 7), target.convert(Optional.of(7)));
    assertEquals("70000 does not fit Short exactly.", refusal(target, 70000L));
  }

  @Test
  void anEnumIsFoundByItsName() {
    assertEquals(DayOfWeek.MONDAY, Target.of(DayOfWeek.class).convert("MONDAY"));
    assertTrue(refusal(Target.of(DayOfWeek.class), "Monday").contains("It has MONDAY, TUESDAY"));
  }

  @Test
  void aMismatchNamesBothTypes() {
    assertEquals("Cannot convert Python's str to long.", refusal(Target.of(long.class), "1"));
    assertEquals(
        "Cannot convert java.util.ArrayList to java.lang.String.",
        refusal(Target.of(String.class), new ArrayList<>()));
  }

  @Test
  void aRecordsPartsHaveItsTypeArguments() {
    List<Target> parts = of(new TypeRef<Row<Byte>>() {}).parts();

    assertEquals(String.class, parts.get(0).raw);
    assertEquals(Byte.class, parts.get(1).parts().get(0).raw);
  }

  @Test
  void itAsksPythonForNoMoreThanItNeeds() {
    assertEquals(Want.VALUE, Target.of(Object.class).want());
    assertEquals(Want.CONTENT, Target.of(long.class).want());
    assertEquals(Want.OBJECT, Target.of(Runnable.class).want());
  }

  @Test
  void aSmallIntBoxesAsALiteralOnlyAsAnArgument() {
    assertEquals(1, Target.of(Object.class).passLiteral(1L));
    assertEquals(1L << 31, Target.of(Object.class).passLiteral(1L << 31));
    assertEquals(1L, Target.of(Object.class).convert(1L));
  }

  @Test
  void anExactConversionCostsLessThanRounding() {
    assertTrue(Target.of(double.class).cost(0.1) < Target.of(float.class).cost(0.1));
    assertTrue(Target.of(float.class).cost(0.1) < Target.of(long.class).cost(0.1));
    assertEquals(Target.NEVER, Target.of(boolean.class).cost(0.1));
  }
}
