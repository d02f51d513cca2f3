package dev.jynx.internal.extend;

import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.types.SubclassLoader;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Which plugin's collection each Java class is mirrored as. Each new source replaces this cache.
 */
final class CollectionSources extends ClassValue<Integer> {
  private static final Map<Class<?>, Integer> ALL = new LinkedHashMap<>();

  private final Map<Class<?>, Integer> indexes;

  private CollectionSources(Map<Class<?>, Integer> indexes) {
    this.indexes = indexes;
  }

  static synchronized void add(Class<?> source, int index) {
    ALL.put(source, index);
    Codecs.useAddedSources(new CollectionSources(new LinkedHashMap<>(ALL)));
  }

  @Override
  protected Integer computeValue(Class<?> type) {
    Class<?> nearest = Object.class;
    for (Class<?> source : indexes.keySet()) {
      if (source.isAssignableFrom(type) && nearest.isAssignableFrom(source)) {
        nearest = source;
      }
    }
    Converter converter = Converter.fromClass(type);
    boolean hasNearerConverter =
        converter != null && nearest.isAssignableFrom(converter.entry.jyClass());
    Integer index = indexes.get(nearest);
    return index == null || hasNearerConverter || mayBePythons(type) || isConcurrent(type)
        ? TmeIndex.TME_INDEX_JAVA_OBJECT
        : index;
  }

  /** Such an object goes back to Python as the one that it was made of. */
  private static boolean mayBePythons(Class<?> type) {
    return Proxy.class.isAssignableFrom(type) || type.getClassLoader() instanceof SubclassLoader;
  }

  /** Its writers do not take its monitor, so writing back could undo what they do. */
  private static boolean isConcurrent(Class<?> type) {
    return type.getPackageName().equals("java.util.concurrent")
        || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .anyMatch(CollectionSources::isConcurrent);
  }
}
