package dev.jynx;

import java.lang.reflect.Type;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives the values that Python put in a Java collection the class that the collection holds. */
final class NewItems {
  private NewItems() {}

  /** Converts the fresh items in place, or throws if one does not fit. */
  static void adapt(Mirror mirror, @Nullable Object[] items, BitSet fresh) {
    int stride = mirror.codec.stride();
    for (int place = 0; place < stride && !fresh.isEmpty(); place++) {
      Type declared = mirror.codec.declaredType(mirror.original.getClass(), place);
      Class<?> shared = sharedClass(mirror.snapshot, place, stride);
      for (int at = place; at < items.length; at += stride) {
        Object item = items[at];
        if (fresh.get(at) && item != null) {
          items[at] =
              declared != Object.class
                  ? Conversions.convert(item, declared)
                  : like(item, shared, replaced(mirror, items, at));
        }
      }
    }
  }

  /** The class of every item at this place, if they have one class and it is a value's. */
  private static @Nullable Class<?> sharedClass(@Nullable Object[] items, int place, int stride) {
    Class<?> shared = null;
    for (int at = place; at < items.length; at += stride) {
      Object item = items[at];
      if (item != null && shared != item.getClass()) {
        if (shared != null || !MirrorCodec.isValue(item)) {
          return null;
        }
        shared = item.getClass();
      }
    }
    return shared;
  }

  /** The item that this one took the place of, if that is plain to see. */
  private static @Nullable Object replaced(Mirror mirror, @Nullable Object[] items, int at) {
    @Nullable Object[] before = mirror.snapshot;
    boolean isInPlace =
        mirror.codec.stride() == 2
            ? at % 2 == 1 && at < before.length && before[at - 1] == items[at - 1]
            : items.length == before.length && mirror.original instanceof List;
    return isInPlace ? before[at] : null;
  }

  private static Object like(Object item, @Nullable Class<?> shared, @Nullable Object replaced) {
    if (shared != null) {
      return converted(item, shared);
    }
    // Mixed items declare no class, so one that no longer fits just takes the default.
    try {
      boolean isSameKind = replaced != null && Codecs.of(replaced) == Codecs.of(item);
      return isSameKind ? converted(item, Objects.requireNonNull(replaced).getClass()) : item;
    } catch (ConversionException tooLarge) {
      return item;
    }
  }

  private static Object converted(Object item, Class<?> type) {
    Object converted = type.isInstance(item) ? item : Codecs.of(item).convert(item, type);
    return converted == TypeCodec.NO_MATCH ? item : converted;
  }
}
