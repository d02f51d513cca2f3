package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.InProcessOnly;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** An entry is never removed, so each test has classes of its own. */
class ConverterTest extends TypedTestBase {
  private <T> TypeMap.Entry register(
      Class<T> type, Function<T, Long> number, Function<Long, T> make) {
    py.exec("class Amount:\n  def __init__(self, n): self.n = n");
    PyObject amount = py.get("Amount");
    return TypeMap.register(
        type,
        amount,
        value -> amount.call(number.apply(value)),
        object -> make.apply(object.getAttr("n").asLong()));
  }

  @Test
  @InProcessOnly("TypeMap.entries lists no worker's entry")
  void aConverterIsAnEntryOfTheRegistry() {
    record Money(long cents) {}
    TypeMap.Entry entry = register(Money.class, Money::cents, Money::new);
    assertEquals(entry, TypeMap.entries().stream().filter(entry::equals).findAny().orElseThrow());
    assertEquals(entry, TypeMap.entryFor(py.eval("Amount(1)")));
    assertEquals("Amount", entry.typeName());
    assertEquals(Money.class, entry.jyClass());
    assertEquals(TypeMap.Pattern.MIRRORED, entry.pattern());
  }

  @Test
  void itConvertsBothWaysAtAnyDepth() {
    record Money(long cents) {}
    record Bill(List<Money> lines) {}
    register(Money.class, Money::cents, Money::new);
    py.set("bill", Py.copy(new Bill(List.of(new Money(5)))));
    assertPython("type(bill['lines'][0]) is Amount and bill['lines'][0].n == 5");
    assertEquals(new Bill(List.of(new Money(5))), py.get("bill").as(Bill.class));
    assertEquals(new Money(6), py.eval("Amount(6)").toJava());
    assertEquals(List.of(new Money(7)), py.eval("[Amount(7)]").as(List.class));
    assertEquals(8, py.eval("Amount(8)").getAttr("n").asLong());
    assertEquals(new Money(9), py.eval("type('Sub', (Amount,), {})(9)").as(Money.class));
  }

  @Test
  void aLinkedListKeepsItsElementsAndGainsConvertedOnes() {
    record Money(long cents) {}
    register(Money.class, Money::cents, Money::new);
    Money first = new Money(1);
    List<Money> wallet = new ArrayList<>(List.of(first));
    py.set("wallet", wallet);
    py.exec("wallet.append(Amount(wallet[0].n + 1))");
    assertEquals(List.of(first, new Money(2)), wallet);
    assertSame(first, wallet.get(0));
    wallet.add(new Money(3));
    assertPython("wallet[2].n == 3");
  }

  @Test
  void itAppliesToClassesAndHandlesThatWereUsedBefore() {
    record Late(long n) {}
    py.exec("class Old:\n  n = 1");
    PyObject old = py.eval("Old()");
    PyObject list = py.eval("[Old()]");
    assertEquals(new Late(1), list.as(Late[].class)[0]);
    py.set("late", new Late(1));
    TypeMap.register(Late.class, py.get("Old"), late -> "converted", object -> new Late(2));
    assertEquals(new Late(2), old.as(Late.class));
    assertEquals(new Late(2), list.as(Late[].class)[0]);
    assertEquals("'converted'", repr(new Late(1)));
  }

  @Test
  void aBuiltinTypeKeepsItsOwnEntry() {
    record Sku(String code) {}
    TypeMap.register(Sku.class, py.eval("str"), Sku::code, text -> new Sku(text.asString()));
    assertEquals("'a1'", repr(new Sku("a1")));
    assertEquals(new Sku("a1"), py.eval("['a1']").as(Sku[].class)[0]);
    assertEquals("a1", py.eval("'a1'").toJava());
    assertRefused(() -> py.eval("1").as(Sku.class), "Python's int");
    assertRefused(() -> py.eval("{'code': 'a1'}").as(Sku.class), "Python's dict");
  }

  @Test
  void aSecondClassForOneTypeIsReachedByAs() {
    record First(long n) {}
    record Second(long n) {}
    register(First.class, First::n, First::new);
    TypeMap.register(Second.class, py.get("Amount"), Second::n, object -> new Second(2));
    assertEquals(new First(1), py.eval("Amount(1)").toJava());
    assertEquals(new Second(2), py.eval("Amount(1)").as(Second.class));
  }

  @Test
  void itsRefusalHasAPath() {
    record Small(int n) {}
    register(Small.class, small -> (long) small.n(), n -> new Small(Math.toIntExact(n)));
    assertRefused(
        () -> py.eval("[Amount(1), Amount(2 ** 40)]").as(Small[].class), "At [1]:", "overflow");
  }

  @Test
  void oneThatNeverEndsIsRefused() {
    record Loop() {}
    py.exec("class Loop: pass");
    TypeMap.register(Loop.class, py.get("Loop"), loop -> loop, object -> new Loop());
    assertRefused(() -> py.set("loop", new Loop()), "over 1000 deep");
  }

  @Test
  void anInconsistentOrRepeatedOneIsRefused() {
    record Once(long n) {}
    register(Once.class, Once::n, Once::new);
    assertThrows(IllegalStateException.class, () -> register(Once.class, Once::n, Once::new));
    for (Class<?> own : List.of(String.class, Object.class, long.class, int[].class, List.class)) {
      assertThrows(IllegalArgumentException.class, () -> register(own, x -> 1L, n -> null));
    }
    assertThrows(
        IllegalArgumentException.class,
        () -> TypeMap.register(URI.class, py.eval("len"), uri -> 1, object -> null));
  }
}
