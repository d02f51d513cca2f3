package dev.jynx.script;

import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the values of which a script gets a copy, which goes stale when Java changes them. */
final class Copied {
  private static final ClassValue<Boolean> IS_CONVERTED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return TypeMap.entries().stream()
              .filter(entry -> entry.pattern() == TypeMap.Pattern.MIRRORED && isAdded(entry))
              .anyMatch(entry -> entry.jyClass().isAssignableFrom(type));
        }
      };

  private Copied() {}

  /** The builtins that are mirrored are immutable, or collections, or {@code byte[]}. */
  private static boolean isAdded(TypeMap.Entry entry) {
    return entry.index() > TmeIndex.TME_INDEX_BASE_OBJECT;
  }

  /** A quick test that misses none. A collection is linked, and so is never stale. */
  static boolean mayBe(@Nullable Object value) {
    return !(value == null
        || value instanceof PyObject
        || value instanceof Number
        || value instanceof String
        || value instanceof Boolean
        || value instanceof Collection
        || value instanceof Map);
  }

  /** Whether a converter or a plugin makes a Python object of it. */
  static boolean isConverted(@Nullable Object value) {
    return value != null && mayBe(value) && IS_CONVERTED.get(value.getClass());
  }
}
