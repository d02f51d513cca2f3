package dev.jynx;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The Java objects that Python holds, each in a numbered slot.
 *
 * <p>A slot counts how often its object was sent, and is freed when Python has given back as many.
 */
final class JavaObjects {
  private static final IdentityHashMap<Object, Slot> BY_OBJECT = new IdentityHashMap<>();
  private static final Deque<Slot> FREE = new ArrayDeque<>();

  private static volatile Slot[] slots = new Slot[64];
  private static int made;

  private static final class Slot {
    final int number;
    @Nullable Object object;
    long sent;

    Slot(int number) {
      this.number = number;
    }
  }

  private JavaObjects() {}

  static synchronized int send(Object object) {
    Slot slot = BY_OBJECT.get(object);
    if (slot == null) {
      slot = FREE.isEmpty() ? addSlot() : FREE.pop();
      BY_OBJECT.put(object, slot);
      slot.object = object;
    }
    slot.sent++;
    return slot.number;
  }

  private static Slot addSlot() {
    if (made == slots.length) {
      slots = Arrays.copyOf(slots, 2 * made);
    }
    Slot slot = new Slot(made);
    slots[made++] = slot;
    return slot;
  }

  /** It takes no lock: the core only mentions a slot that it has received and still holds. */
  static Object get(int number) {
    return Objects.requireNonNull(slots[number].object);
  }

  static synchronized void release(int number, int count) {
    Slot slot = slots[number];
    slot.sent -= count;
    if (slot.sent == 0) {
      BY_OBJECT.remove(slot.object);
      slot.object = null;
      FREE.push(slot);
    }
  }

  static synchronized int count() {
    return BY_OBJECT.size();
  }
}
