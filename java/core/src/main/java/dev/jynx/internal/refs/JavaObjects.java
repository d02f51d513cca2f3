package dev.jynx.internal.refs;

import dev.jynx.internal.wire.Protocol;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The Java objects that one interpreter holds, each in a numbered slot.
 *
 * <p>A slot counts how often its object was sent, and is freed when Python has given back as many.
 */
public final class JavaObjects {
  public final CycleGraph cycles;
  public final JavaPressure pressure = new JavaPressure();

  private final IdentityHashMap<Object, Slot> byObject = new IdentityHashMap<>();

  /** This list and the next run through the slots, so that a full heap cannot break them. */
  private @Nullable Slot firstFree;

  /** Slots that may be missing from {@link #byObject}. Most new objects die before it matters. */
  private @Nullable Slot firstUnindexed;

  /** Whether any of those has a declared type. */
  private boolean typesAreUnindexed;

  private volatile Slot[] slots = new Slot[64];
  private int made;
  private int occupied;
  private int held;
  private int weakened;
  private int fewestPinned;
  private volatile int lookups;

  private static final class Slot {
    final int number;
    @Nullable Object object;
    long sent;
    boolean isIndexed;
    boolean isQueued;
    boolean isCounted;
    @Nullable Slot nextFree;
    @Nullable Slot nextUnindexed;

    /** The generic type of the method or field that Python last got the object from. */
    @Nullable Type declared;

    Slot(int number) {
      this.number = number;
    }
  }

  public JavaObjects(Handles handles) {
    cycles = new CycleGraph(this, handles);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // It is only written under the lock.
  public synchronized int send(Object object) {
    lookups++;
    cycles.strengthenIfWeak(object);
    Slot slot = find(object);
    if (slot == null) {
      // What can fail comes first.
      slot = freeSlot();
      byObject.put(object, slot);
      slot.isIndexed = true;
      occupy(slot, object);
    }
    slot.sent++;
    return slot.number;
  }

  /** Changes whenever an object is sent that may have been sent before. */
  public int lookups() {
    return lookups;
  }

  /** Sends an object that was constructed since {@link #lookups} gave this number. */
  public synchronized int sendNew(Object object, int lookupsBefore) {
    if (lookups != lookupsBefore) {
      return send(object);
    }
    Slot slot = freeSlot();
    occupy(slot, object);
    indexLater(slot);
    slot.sent++;
    return slot.number;
  }

  private void indexLater(Slot slot) {
    if (!slot.isQueued) {
      slot.isQueued = true;
      slot.nextUnindexed = firstUnindexed;
      firstUnindexed = slot;
    }
  }

  private @Nullable Slot find(Object object) {
    for (Slot slot; (slot = firstUnindexed) != null; firstUnindexed = slot.nextUnindexed) {
      if (slot.object != null && !slot.isIndexed) {
        byObject.put(slot.object, slot);
        slot.isIndexed = true;
      }
      slot.isQueued = false;
    }
    typesAreUnindexed = false;
    return byObject.get(object);
  }

  /** The first of the free slots, which stays free until it is occupied. */
  private Slot freeSlot() {
    if (firstFree == null) {
      firstFree = addSlot();
    }
    return firstFree;
  }

  private void occupy(Slot slot, Object object) {
    slot.isCounted = !(object instanceof Uncounted);
    firstFree = slot.nextFree;
    slot.object = object;
    occupied++;
    held += slot.isCounted ? 1 : 0;
  }

  /** Whether Python has a stub for the object. */
  public synchronized boolean holds(Object object) {
    return find(object) != null;
  }

  /** Remembers what a generic object holds, for as long as Python holds the object. */
  public synchronized void declare(Object object, Type type) {
    Slot slot = find(object);
    if (slot != null) {
      slot.declared = type;
    }
  }

  public synchronized @Nullable Type declaredType(Object object) {
    Slot slot = typesAreUnindexed ? find(object) : byObject.get(object);
    return slot == null ? null : slot.declared;
  }

  private Slot addSlot() {
    if (made == slots.length) {
      slots = Arrays.copyOf(slots, 2 * made);
    }
    Slot slot = new Slot(made);
    slots[made++] = slot;
    return slot;
  }

  /** The core only mentions a slot that it has received and still holds. */
  public Object get(int number) {
    Object object = slots[number].object;
    return object != null ? object : getAfterPass(number);
  }

  /** A cycle pass holds the lock, and empties even the slots of live objects for a moment. */
  private synchronized Object getAfterPass(int number) {
    Object object = slots[number].object;
    if (object == null) {
      throw new IllegalStateException(
          "This Java object was collected, in a cycle with the Python object that held it.");
    }
    return object;
  }

  /** Takes a release from a trailer: a mark, a count and a slot. */
  public void release(long entry) {
    release((int) entry, (int) ((entry & ~Protocol.RELEASE) >> Integer.SIZE));
  }

  public synchronized void release(int number, int count) {
    Slot slot = slots[number];
    slot.sent -= count;
    if (slot.sent == 0) {
      if (slot.isCounted) {
        held--;
        weakened -= slot.object == null ? 1 : 0;
        fewestPinned = Math.min(fewestPinned, held - weakened);
      }
      empty(slot);
      occupied--;
      slot.declared = null;
      slot.nextFree = firstFree;
      firstFree = slot;
    }
  }

  private void empty(Slot slot) {
    if (slot.isIndexed) {
      byObject.remove(slot.object);
    }
    slot.isIndexed = false;
    slot.object = null;
  }

  /** Lets go of every object, because the worker that held them has ended. */
  public synchronized void abandon() {
    for (int number = 0; number < made; number++) {
      empty(slots[number]);
      slots[number].declared = null;
    }
  }

  /** Null if the object is out of its slot. */
  @Nullable Object peek(int number) {
    return slots[number].object;
  }

  /** Lets go of the slot's object, unless it was sent more often than this. */
  synchronized boolean weaken(int number, long received) {
    Slot slot = slots[number];
    if (slot.sent == received && slot.object != null) {
      weakened += slot.isCounted ? 1 : 0;
      empty(slot);
    }
    return slot.object == null;
  }

  /** Undoes {@link #weaken}. Python cannot free a slot in between without telling Java first. */
  synchronized void strengthen(int number, Object object) {
    Slot slot = slots[number];
    weakened -= slot.isCounted && slot.object == null ? 1 : 0;
    slot.object = object;
    typesAreUnindexed |= slot.declared != null;
    indexLater(slot);
  }

  /** It leaves out the tables that Python's types for Java classes hold. */
  public synchronized int count() {
    return held;
  }

  /** Whether Python holds anything of this class loader's, tables included. */
  public synchronized boolean isEmpty() {
    return occupied == 0;
  }

  /** Those of {@link #count} that are in their slots, out of the reach of Java's collector. */
  public synchronized int pinned() {
    return held - weakened;
  }

  /** The others, which a pass has left to Java's collector. */
  public synchronized int handedOver() {
    return weakened;
  }

  /** The fewest that were pinned since the last call. */
  public synchronized int takeFewestPinned() {
    int fewest = Math.min(fewestPinned, pinned());
    fewestPinned = pinned();
    return fewest;
  }
}
