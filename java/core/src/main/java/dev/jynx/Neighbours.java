package dev.jynx;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Python has one kind of integer and Java has four. Where a collection declares no class for a new
 * element, the elements that it has choose one. With none, it is what {@code toJava()} gives.
 */
final class Neighbours {
  private static final int SAMPLE = 8;

  private Neighbours() {}

  /** The class that the first few elements share, if Python's values can take several. */
  static @Nullable Class<?> classOf(Object owner, Supplier<Collection<?>> elements) {
    // Its methods are Python's, and may be what is calling.
    if (owner.getClass().getClassLoader() instanceof Subclass) {
      return null;
    }
    Class<?> shared = null;
    try {
      Iterator<?> iterator = elements.get().iterator();
      for (int i = 0; i < SAMPLE && iterator.hasNext(); i++) {
        Object element = iterator.next();
        if (element != null && element.getClass() != shared) {
          if (shared != null || !(element instanceof Number || element instanceof Character)) {
            return null;
          }
          shared = element.getClass();
        }
      }
    } catch (RuntimeException cannotIterate) {
      // Another thread may be changing a synchronized collection. What was seen still counts.
      return shared;
    }
    return shared;
  }

  /**
   * Gives a new value the class that its neighbours share, if it is of their kind.
   *
   * @param mayRefuse true for a list, a set or a key. A map's values often differ in class, so one
   *     that does not fit stays as it is.
   * @throws ConversionException if the value does not fit, and may be refused
   */
  static Object fit(Object value, Class<?> shared, boolean mayRefuse) {
    try {
      Object converted = shared.isInstance(value) ? value : Codecs.of(value).convert(value, shared);
      return converted == TypeCodec.NO_MATCH ? value : converted;
    } catch (ConversionException misfit) {
      if (mayRefuse) {
        throw misfit;
      }
      return value;
    }
  }

  /** The Java objects that equal this value to Python, the likeliest first. */
  static List<@Nullable Object> equalTo(@Nullable Object value) {
    List<@Nullable Object> all = new ArrayList<>(2);
    if (value instanceof String text && text.length() == 1) {
      Collections.addAll(all, text, text.charAt(0));
    } else if (value instanceof Long number) {
      addIntegers(all, number);
    } else if (value instanceof Double number) {
      all.add(number);
      if (number == (float) (double) number) {
        all.add((float) (double) number);
      }
      if (number == (long) (double) number && Math.abs(number) < 0x1p63) {
        addIntegers(all, (long) (double) number);
      }
    } else {
      all.add(value);
    }
    return all;
  }

  private static void addIntegers(List<@Nullable Object> all, long number) {
    if (number == (int) number) {
      all.add((int) number);
    }
    all.add(number);
    if (number == (short) number) {
      all.add((short) number);
    }
    if (number == (byte) number) {
      all.add((byte) number);
    }
    if (number != Long.MAX_VALUE && number == (long) (double) number) {
      all.add((double) number);
    }
    if (number != Long.MAX_VALUE && number == (long) (float) number) {
      all.add((float) number);
    }
  }
}
