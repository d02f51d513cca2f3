package dev.jynx.internal.convert;

import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.types.Cast;
import dev.jynx.internal.types.SubclassLoader;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Python has one kind of integer and Java has four. Where a collection declares no class for a new
 * element, the elements that it has choose one. With none, it is what {@code toJava()} gives.
 */
public final class Neighbours {
  private static final int SAMPLE = 8;

  private Neighbours() {}

  /** The type of a new element, as its neighbours have it. */
  public static final class Guess extends Target {
    private final Generics.Likely likely;

    Guess(Generics.Likely likely) {
      super(likely);
      this.likely = likely;
    }

    @Override
    @Nullable Object convertOther(@Nullable Object value) {
      Object plain = super.convertOther(value);
      return plain == null ? null : Codecs.fit(plain, likely.type(), likely.mayRefuse());
    }

    @Override
    public @Nullable Object pass(@Nullable Object argument) {
      if (argument instanceof Long || argument instanceof Double) {
        return Codecs.fit(argument, likely.type(), likely.mayRefuse());
      }
      return argument instanceof Cast cast ? cast.value() : super.pass(argument);
    }
  }

  /** Whether an argument, or what it holds, may take its class from neighbours. */
  public static boolean matterTo(@Nullable Object argument) {
    return argument instanceof String text
        ? text.length() == 1
        : argument instanceof Number
            || argument instanceof PythonArgument
            || argument instanceof Temporal
            || argument instanceof Collection
            || argument instanceof Map;
  }

  /**
   * The class that the first few elements share, if Python's values can take several.
   *
   * @param stores whether a value is about to join them
   */
  static Generics.@Nullable Likely typeOf(
      Object owner, Supplier<Collection<?>> elements, boolean mayRefuse, boolean stores) {
    // Its methods are Python's, and may be what is calling.
    if (owner.getClass().getClassLoader() instanceof SubclassLoader) {
      return null;
    }
    Class<?> shared = null;
    try {
      Iterator<?> iterator = elements.get().iterator();
      if (stores && !iterator.hasNext()) {
        UntypedCollections.add(owner);
      }
      for (int i = 0; i < SAMPLE && iterator.hasNext(); i++) {
        Object element = iterator.next();
        if (element != null && element.getClass() != shared) {
          if (shared != null
              || !(element instanceof Number
                  || element instanceof Character
                  || element instanceof Temporal)) {
            return null;
          }
          shared = element.getClass();
        }
      }
    } catch (RuntimeException cannotIterate) {
      // Another thread may be changing a synchronized collection. What was seen still counts.
      return shared == null ? null : new Generics.Likely(shared, mayRefuse);
    }
    // What Python stored by default says nothing of what Java declares.
    if ((shared == Long.class || shared == Double.class) && UntypedCollections.contains(owner)) {
      return new Generics.Likely(shared == Long.class ? Object.class : shared, false);
    }
    return shared == null ? null : new Generics.Likely(shared, mayRefuse);
  }

  /** The number as an {@code Integer}, if a collection of mixed classes has it so. */
  public static Object asHeld(Object owner, Long number, boolean asValue) {
    Object small = number.intValue();
    try {
      boolean isHeld =
          number == number.intValue()
              && !(owner.getClass().getClassLoader() instanceof SubclassLoader)
              && (owner instanceof Map<?, ?> map
                  ? asValue ? map.containsValue(small) : map.containsKey(small)
                  : ((Collection<?>) owner).contains(small));
      return isHeld ? small : number;
    } catch (ClassCastException sortedByAnotherClass) {
      return number;
    }
  }

  /** The Java objects that equal this value to Python, the likeliest first. */
  public static List<@Nullable Object> equalTo(@Nullable Object value) {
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
