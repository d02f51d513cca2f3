package dev.jynx.internal.upcall;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.Py;
import dev.jynx.PyTuple;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.types.OldDates;
import java.time.Duration;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** Java's half of {@code jynx._values}, which has a stub behave as the value that it would be. */
final class StubValues {
  private static final int NANOS_A_MICRO = 1000;

  private StubValues() {}

  /** The Python type of the class's value entry, or null. A builtin entry gives only its name. */
  static @Nullable Object pythonTypeOf(Namespace namespace, Class<?> type) {
    TypeCodec codec = Codecs.ofClass(type);
    if (codec.isStub()) {
      Converter converter = Converter.fromClass(type);
      return converter == null ? null : converter.pythonType(namespace);
    }
    return codec.isValue() ? API.entry(codec.index).typeName() : null;
  }

  /** Python's value for the object, and the nanoseconds that it is short by. */
  static PyTuple split(Object object) {
    return Py.tuple(Py.copy(object), lostNanos(OldDates.modern(object)));
  }

  private static int lostNanos(Object object) {
    if (object instanceof Duration span) {
      // A negative one is truncated towards zero, so it loses a negative amount.
      int rest = span.toNanosPart() % NANOS_A_MICRO;
      return span.isNegative() && rest > 0 ? rest - NANOS_A_MICRO : rest;
    }
    return object instanceof TemporalAccessor time && time.isSupported(ChronoField.NANO_OF_SECOND)
        ? time.get(ChronoField.NANO_OF_SECOND) % NANOS_A_MICRO
        : 0;
  }
}
