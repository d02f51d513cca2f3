package dev.jynx;

import java.lang.reflect.Type;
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
final class LazyItems implements Iterator<@Nullable Object> {
  private final PyObject iterator;
  private final Items.OneByOne items;
  private final Type itemType;
  private long position;

  private LazyItems(PyObject source, Type itemType) {
    iterator = source.namespace.call("builtins", "iter", source);
    items = new Items.OneByOne(iterator);
    this.itemType = itemType;
  }

  static boolean serves(Class<?> raw) {
    return raw == Iterator.class
        || raw == Stream.class
        || raw == IntStream.class
        || raw == LongStream.class
        || raw == DoubleStream.class;
  }

  static Object convert(PyObject source, Type target, Class<?> raw) {
    if (!Containers.hasItems(source)) {
      return TypeCodec.NO_MATCH;
    } else if (raw == Iterator.class) {
      return new LazyItems(source, Types.argumentOf(target, Iterator.class, 0));
    } else if (raw == IntStream.class) {
      return stream(source, int.class).mapToInt(item -> (Integer) Objects.requireNonNull(item));
    } else if (raw == LongStream.class) {
      return stream(source, long.class).mapToLong(item -> (Long) Objects.requireNonNull(item));
    } else if (raw == DoubleStream.class) {
      return stream(source, double.class).mapToDouble(it -> (Double) Objects.requireNonNull(it));
    }
    return stream(source, Types.argumentOf(target, Stream.class, 0));
  }

  private static Stream<@Nullable Object> stream(PyObject source, Type itemType) {
    LazyItems items = new LazyItems(source, itemType);
    return StreamSupport.<@Nullable Object>stream(
            Spliterators.spliteratorUnknownSize(items, Spliterator.ORDERED), false)
        .onClose(items::close);
  }

  @Override
  public boolean hasNext() {
    return items.hasNext();
  }

  @Override
  public @Nullable Object next() {
    PyObject item = items.next();
    return Containers.convertAt(position++, item, itemType);
  }

  /** Runs a generator's {@code finally} blocks now. */
  private void close() {
    try (iterator) {
      iterator.namespace.callForValue("jynx._typed", "close", iterator);
    }
  }
}
