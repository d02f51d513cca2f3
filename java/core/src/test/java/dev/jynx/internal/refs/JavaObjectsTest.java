package dev.jynx.internal.refs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JavaObjectsTest {
  private final JavaObjects held = newTable();

  private static JavaObjects newTable() {
    return new JavaObjects(new Handles(new Signals()));
  }

  @Test
  void equalObjectsHaveSlotsOfTheirOwn() {
    assertNotEquals(held.send(new ArrayList<>()), held.send(new ArrayList<>()));
  }

  @Test
  void aSlotLastsUntilEverySendingIsGivenBack() {
    Random random = new Random(20270102);
    List<Object> objects = Stream.generate(Object::new).limit(300).toList();
    Map<Object, Integer> slots = new IdentityHashMap<>();
    Map<Object, Integer> sent = new IdentityHashMap<>();

    for (int step = 0; step < 20_000; step++) {
      Object object = objects.get(random.nextInt(objects.size()));
      if (!sent.containsKey(object)) {
        slots.put(
            object,
            random.nextBoolean() ? held.send(object) : held.sendNew(object, held.lookups()));
        sent.put(object, 1);
      } else if (random.nextInt(3) == 0) {
        assertEquals(slots.get(object), held.send(object));
        sent.merge(object, 1, Integer::sum);
      } else {
        assertSame(object, held.get(slots.get(object)));
        held.release(slots.get(object), 1);
        sent.compute(object, (same, count) -> count == 1 ? null : count - 1);
      }
      assertEquals(sent.size(), held.count());
    }

    objects.forEach(object -> assertEquals(sent.containsKey(object), held.holds(object)));
  }

  @Test
  void anObjectThatItsConstructorSentKeepsThatSlot() {
    int before = held.lookups();
    Object object = new Object();
    int slot = held.send(object);

    assertEquals(slot, held.sendNew(object, before));
  }

  @Test
  void aReusedSlotHasNoDeclaredType() {
    Object first = new Object();
    Object second = new Object();
    int slot = held.send(first);
    held.declare(first, String.class);
    assertEquals(String.class, held.declaredType(first));
    held.release(slot, 1);

    assertEquals(slot, held.send(second));
    assertNull(held.declaredType(second));
  }

  @Test
  void anObjectOnItsWayToPythonStaysInItsSlot() {
    Object object = new Object();
    int slot = held.send(object);
    held.send(object);
    assertFalse(held.weaken(slot, 1));

    assertTrue(held.weaken(slot, 2));
    assertEquals(0, held.pinned());
    assertThrows(IllegalStateException.class, () -> held.get(slot));

    held.strengthen(slot, object);
    assertEquals(1, held.pinned());
    assertEquals(slot, held.send(object));
  }

  @Test
  void jynxsOwnTablesAreNoLeakButKeepItLoaded() {
    held.send(new Uncounted() {});

    assertEquals(0, held.count());
    assertFalse(held.isEmpty());
  }

  @Test
  void interpretersShareNothing() {
    Object object = new Object();
    held.send(object);

    assertFalse(newTable().holds(object));
  }
}
