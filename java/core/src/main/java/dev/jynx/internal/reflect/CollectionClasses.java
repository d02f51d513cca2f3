package dev.jynx.internal.reflect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.Vector;

/** What a collection's class tells about it. A class that is not known here promises nothing. */
public final class CollectionClasses {
  private static final List<String> UNMODIFIABLE =
      List.of(
          "java.util.ImmutableCollections$",
          "java.util.Collections$Unmodifiable",
          "java.util.Collections$Empty",
          "java.util.Collections$Singleton",
          "java.util.Collections$CopiesList",
          "com.google.common.collect.Immutable",
          "kotlin.collections.Empty");

  /** A {@code TreeSet} is not here, because it may be a view of another. */
  private static final Set<Class<?>> OWNERS =
      Set.of(
          ArrayList.class,
          ArrayDeque.class,
          LinkedList.class,
          Vector.class,
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          Hashtable.class,
          HashSet.class,
          LinkedHashSet.class);

  private static final ClassValue<Boolean> IS_UNMODIFIABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          for (String prefix : UNMODIFIABLE) {
            if (type.getName().startsWith(prefix)) {
              return true;
            }
          }
          return type.getSuperclass() != null && get(type.getSuperclass());
        }
      };

  private CollectionClasses() {}

  public static boolean isUnmodifiable(Object collection) {
    Class<?> type = collection.getClass();
    return type != ArrayList.class
        && type != HashMap.class
        && type != LinkedHashMap.class
        && IS_UNMODIFIABLE.get(type);
  }

  /**
   * Whether nobody can see a write once the collection is unreachable, as one could in a view's.
   */
  public static boolean ownsItsItems(Object collection) {
    return OWNERS.contains(collection.getClass());
  }

  /** Whether other threads may rightly change it at any time. */
  public static boolean isThreadSafe(Object collection) {
    return collection instanceof Vector
        || collection instanceof Hashtable
        || collection.getClass().getName().startsWith("java.util.Collections$Synchronized");
  }
}
