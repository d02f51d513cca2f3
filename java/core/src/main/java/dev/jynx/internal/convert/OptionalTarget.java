package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.internal.reflect.Optionals;
import java.lang.reflect.Type;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** {@link Optional} and its primitive forms, which are empty for {@code None}. */
final class OptionalTarget extends Target {
  final Target content;

  OptionalTarget(Type type) {
    super(type);
    if (raw == Optional.class) {
      content = argument(Optional.class, 0);
    } else if (raw == OptionalDouble.class) {
      content = of(Double.class);
    } else {
      content = of(raw == OptionalInt.class ? Integer.class : Long.class);
    }
  }

  Object wrap(@Nullable Object held) {
    if (raw == OptionalInt.class) {
      return held == null ? OptionalInt.empty() : OptionalInt.of((Integer) held);
    } else if (raw == OptionalLong.class) {
      return held == null ? OptionalLong.empty() : OptionalLong.of((Long) held);
    } else if (raw == OptionalDouble.class) {
      return held == null ? OptionalDouble.empty() : OptionalDouble.of((Double) held);
    }
    return Optional.ofNullable(held);
  }

  @Override
  int want() {
    return content.want();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An optional that needs no change stays itself.
  Object convertOther(@Nullable Object value) {
    Object plain =
        value instanceof PyObject object && (API.isValue(object) || API.isStub(object))
            ? object.toJava()
            : value;
    if (plain == null || !raw.isInstance(plain)) {
      return wrap(plain == null ? null : content.convert(value));
    }
    // One that Python made cannot know its type: `Optional.of(1)` holds an Integer.
    Object held = Optionals.unwrap(plain);
    Object converted = held == null || content.raw == Object.class ? held : content.convert(held);
    return converted == held ? plain : wrap(converted);
  }

  @Override
  Object share(PythonArgument argument) {
    return wrap(content.pass(argument));
  }

  @Override
  public boolean passesAsItIs(@Nullable Object argument) {
    return argument != null && (raw != Optional.class || content.raw == Object.class);
  }

  @Override
  public int cost(@Nullable Object argument) {
    int cost = StaticTypes.accepts(content.raw, argument, true) ? 0 : content.cost(argument);
    return cost == NEVER ? NEVER : cost + RESHAPED;
  }
}
