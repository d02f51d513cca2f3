package dev.jynx;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code float} is {@link Double}. */
final class FloatCodec extends TypeCodec {
  private static final Set<Class<?>> INTEGERS =
      Set.of(Long.class, Integer.class, Short.class, Byte.class, BigInteger.class);

  /** A float is no argument for an integer, even if it is whole, as in Python. */
  private static final List<Class<?>> TARGETS =
      List.of(Double.class, Float.class, BigDecimal.class);

  @Override
  Object read(Decoder in) {
    return in.getDouble();
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    double number = value instanceof Double boxed ? boxed : (Float) Objects.requireNonNull(value);
    out.putTagged(index, Form.CONTENT, Double.doubleToRawLongBits(number));
  }

  @Override
  long wordOf(@Nullable Object value) {
    return value instanceof Double number ? Double.doubleToRawLongBits(number) : NO_WORD;
  }

  @Override
  Class<?> staticType(Object value) {
    return double.class;
  }

  @Override
  int score(Object value, Class<?> target) {
    return rank(TARGETS, target);
  }

  @Override
  Object convert(Object value, Class<?> target) {
    double number = ((Number) value).doubleValue();
    if (target == Double.class) {
      return number;
    } else if (target == Float.class) {
      float narrow = (float) number;
      return Conversions.exactly(Double.compare(narrow, number) == 0, value, narrow);
    } else if (target != BigDecimal.class && !INTEGERS.contains(target)) {
      return NO_MATCH;
    } else if (!Double.isFinite(number) || (target != BigDecimal.class && number % 1 != 0)) {
      throw Conversions.doesNotFit(value, target);
    }
    BigDecimal exact = new BigDecimal(number);
    return target == BigDecimal.class
        ? exact
        : Codecs.at(TmeIndex.TME_INDEX_INT).convert(exact.toBigInteger(), target);
  }
}
