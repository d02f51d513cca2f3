package dev.jynx;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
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
  private static long filled;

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
    CycleGraph.strengthenIfWeak(object);
    Slot slot = BY_OBJECT.get(object);
    if (slot == null) {
      slot = FREE.isEmpty() ? addSlot() : FREE.pop();
      BY_OBJECT.put(object, slot);
      slot.object = object;
      filled++;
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
    Object object = slots[number].object;
    if (object == null) {
      throw new IllegalStateException(
          "This Java object was collected, in a cycle with the Python object that held it.");
    }
    return object;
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

  /** Null if the object is out of its slot. */
  static @Nullable Object peek(int number) {
    return slots[number].object;
  }

  /** Lets go of the slot's object, unless it was sent more often than this. */
  static synchronized boolean weaken(int number, long received) {
    Slot slot = slots[number];
    if (slot.sent == received) {
      BY_OBJECT.remove(slot.object);
      slot.object = null;
    }
    return slot.object == null;
  }

  /** Undoes {@link #weaken}. Python cannot free a slot in between without telling Java first. */
  static synchronized void strengthen(int number, Object object) {
    slots[number].object = object;
    BY_OBJECT.put(object, slots[number]);
  }

  static synchronized int count() {
    return made - FREE.size();
  }

  /** How often a slot has been given a new object. */
  static synchronized long timesFilled() {
    return filled;
  }
}
