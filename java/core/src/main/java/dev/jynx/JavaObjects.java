package dev.jynx;

import java.lang.reflect.Type;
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

  /** Slots that may be missing from {@link #BY_OBJECT}. Most new objects die before it matters. */
  private static final Deque<Slot> UNINDEXED = new ArrayDeque<>();

  private static volatile Slot[] slots = new Slot[64];
  private static int made;
  private static int held;
  private static volatile int lookups;
  private static long filled;

  private static final class Slot {
    final int number;
    @Nullable Object object;
    long sent;
    boolean isIndexed;
    boolean isQueued;
    boolean isCounted;

    /** The generic type of the method or field that Python last got the object from. */
    @Nullable Type declared;

    Slot(int number) {
      this.number = number;
    }
  }

  private JavaObjects() {}

  @SuppressWarnings("NonAtomicVolatileUpdate") // It is only written under the lock.
  static synchronized int send(Object object) {
    lookups++;
    CycleGraph.strengthenIfWeak(object);
    Slot slot = find(object);
    if (slot == null) {
      slot = occupy(object);
      index(slot);
    }
    slot.sent++;
    return slot.number;
  }

  /** Changes whenever an object is sent that may have been sent before. */
  static int lookups() {
    return lookups;
  }

  /** Sends an object that was constructed since {@link #lookups} gave this number. */
  static synchronized int sendNew(Object object, int lookupsBefore) {
    if (lookups != lookupsBefore) {
      return send(object);
    }
    Slot slot = occupy(object);
    if (!slot.isQueued) {
      slot.isQueued = true;
      UNINDEXED.push(slot);
    }
    slot.sent++;
    return slot.number;
  }

  private static @Nullable Slot find(Object object) {
    for (Slot slot; (slot = UNINDEXED.poll()) != null; ) {
      slot.isQueued = false;
      if (slot.object != null && !slot.isIndexed) {
        index(slot);
      }
    }
    return BY_OBJECT.get(object);
  }

  private static void index(Slot slot) {
    BY_OBJECT.put(slot.object, slot);
    slot.isIndexed = true;
  }

  private static Slot occupy(Object object) {
    Slot slot = FREE.isEmpty() ? addSlot() : FREE.pop();
    slot.object = object;
    slot.isCounted = !(object instanceof MemberTable);
    held += slot.isCounted ? 1 : 0;
    filled++;
    return slot;
  }

  /** Remembers what a generic object holds, for as long as Python holds the object. */
  static synchronized void declare(Object object, Type type) {
    Slot slot = find(object);
    if (slot != null) {
      slot.declared = type;
    }
  }

  static synchronized @Nullable Type declaredType(Object object) {
    Slot slot = BY_OBJECT.get(object);
    return slot == null ? null : slot.declared;
  }

  private static Slot addSlot() {
    if (made == slots.length) {
      slots = Arrays.copyOf(slots, 2 * made);
    }
    Slot slot = new Slot(made);
    slots[made++] = slot;
    return slot;
  }

  /** The core only mentions a slot that it has received and still holds. */
  static Object get(int number) {
    Object object = slots[number].object;
    return object != null ? object : getAfterPass(number);
  }

  /** A cycle pass holds the lock, and empties even the slots of live objects for a moment. */
  private static synchronized Object getAfterPass(int number) {
    Object object = slots[number].object;
    if (object == null) {
      throw new IllegalStateException(
          "This Java object was collected, in a cycle with the Python object that held it.");
    }
    return object;
  }

  /** Takes a release from a trailer: a mark, a count and a slot. */
  static void release(long entry) {
    release((int) entry, (int) (entry >> 32) & Integer.MAX_VALUE);
  }

  static synchronized void release(int number, int count) {
    Slot slot = slots[number];
    slot.sent -= count;
    if (slot.sent == 0) {
      empty(slot);
      held -= slot.isCounted ? 1 : 0;
      slot.declared = null;
      FREE.push(slot);
    }
  }

  private static void empty(Slot slot) {
    if (slot.isIndexed) {
      BY_OBJECT.remove(slot.object);
    }
    slot.isIndexed = false;
    slot.object = null;
  }

  /** Null if the object is out of its slot. */
  static @Nullable Object peek(int number) {
    return slots[number].object;
  }

  /** Lets go of the slot's object, unless it was sent more often than this. */
  static synchronized boolean weaken(int number, long received) {
    Slot slot = slots[number];
    if (slot.sent == received) {
      empty(slot);
    }
    return slot.object == null;
  }

  /** Undoes {@link #weaken}. Python cannot free a slot in between without telling Java first. */
  static synchronized void strengthen(int number, Object object) {
    slots[number].object = object;
    index(slots[number]);
  }

  /** It leaves out the tables that Python's types for Java classes hold. */
  static synchronized int count() {
    return held;
  }

  /** Whether Python holds anything of this class loader's, tables included. */
  static synchronized boolean isEmpty() {
    return made == FREE.size();
  }

  /** How often a slot has been given a new object. */
  static synchronized long timesFilled() {
    return filled;
  }
}
