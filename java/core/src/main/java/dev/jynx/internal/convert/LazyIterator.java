package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.views.BatchReader;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** An {@link Iterator} or a stream that takes each item from Python when it is asked for. */
final class LazyIterator implements Iterator<@Nullable Object> {
  private final Iterator<PyObject> items;

  /** Runs a generator's {@code finally} blocks now. */
  private final Runnable closer;

  private final Target itemType;
  private long position;

  private LazyIterator(PyObject source, Target itemType) {
    this.itemType = itemType;
    if (ItemsTarget.hasItems(source)) {
      PyObject iterator = Namespace.of(source).call("builtins", "iter", source);
      items = new BatchReader.OneByOne(iterator);
      closer = () -> close(iterator);
    } else {
      AsyncItems pass = new AsyncItems(source);
      items = pass;
      closer = pass::close;
    }
  }

  static boolean serves(Class<?> raw) {
    return raw == Iterator.class
        || raw == Stream.class
        || raw == IntStream.class
        || raw == LongStream.class
        || raw == DoubleStream.class;
  }

  static Object convert(PyObject source, Target target) {
    Class<?> raw = target.raw;
    if (!ItemsTarget.hasItems(source) && !AsyncItems.areIn(source)) {
      return TypeCodec.NO_MATCH;
    } else if (raw == Iterator.class) {
      return new LazyIterator(source, target.argument(Iterator.class, 0));
    } else if (raw == IntStream.class) {
      return stream(source, Target.of(int.class))
          .mapToInt(item -> (Integer) Objects.requireNonNull(item));
    } else if (raw == LongStream.class) {
      return stream(source, Target.of(long.class))
          .mapToLong(item -> (Long) Objects.requireNonNull(item));
    } else if (raw == DoubleStream.class) {
      return stream(source, Target.of(double.class))
          .mapToDouble(it -> (Double) Objects.requireNonNull(it));
    }
    return stream(source, target.argument(Stream.class, 0));
  }

  private static Stream<@Nullable Object> stream(PyObject source, Target itemType) {
    LazyIterator items = new LazyIterator(source, itemType);
    return StreamSupport.<@Nullable Object>stream(
            Spliterators.spliteratorUnknownSize(items, Spliterator.ORDERED), false)
        .onClose(items.closer);
  }

  @Override
  public boolean hasNext() {
    return items.hasNext();
  }

  @Override
  public @Nullable Object next() {
    PyObject item = items.next();
    return itemType.convertAt(position++, item);
  }

  private static void close(PyObject iterator) {
    try (iterator) {
      Namespace.of(iterator).callForValue("jynx._typed", "close", iterator);
    }
  }
}
