package dev.jynx.internal.refs;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a pass has taken out of their slots, by identity. Only adding one allocates, so
 * they can go back when the heap is full.
 */
final class AbsentObjects {
  private final @Nullable Entry[] buckets;
  private int count;

  static final class Entry extends WeakReference<Object> {
    final int slot;
    private final int bucket;
    private final Trace trace;
    private @Nullable Entry next;

    private Entry(Object object, int slot, int bucket, Trace trace) {
      super(object);
      this.slot = slot;
      this.bucket = bucket;
      this.trace = trace;
    }
  }

  AbsentObjects(int capacity) {
    buckets = new Entry[Math.max(1, capacity)];
  }

  private int bucketOf(Object object) {
    return Math.floorMod(System.identityHashCode(object), buckets.length);
  }

  Entry add(Object object, int slot, Trace trace) {
    Entry entry = new Entry(object, slot, bucketOf(object), trace);
    entry.next = buckets[entry.bucket];
    buckets[entry.bucket] = entry;
    count++;
    return entry;
  }

  /** The trace of the object's stub, if the object is absent. */
  @Nullable Trace find(Object object) {
    Entry entry = count == 0 ? null : buckets[bucketOf(object)];
    while (entry != null && !entry.refersTo(object)) {
      entry = entry.next;
    }
    return entry == null ? null : entry.trace;
  }

  int bucketCount() {
    return buckets.length;
  }

  /** Null if the bucket is empty. */
  @Nullable Trace firstIn(int bucket) {
    Entry first = buckets[bucket];
    return first == null ? null : first.trace;
  }

  void remove(Entry entry) {
    Entry before = null;
    for (Entry each = buckets[entry.bucket]; each != null && each != entry; each = each.next) {
      before = each;
    }
    if (before == null) {
      buckets[entry.bucket] = entry.next;
    } else {
      before.next = entry.next;
    }
    count--;
  }
}
