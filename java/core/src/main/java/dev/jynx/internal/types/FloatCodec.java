package dev.jynx.internal.types;

import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code float} is {@link Double}. */
public final class FloatCodec extends TypeCodec {
  private static final Set<Class<?>> INTEGERS =
      Set.of(Long.class, Integer.class, Short.class, Byte.class, BigInteger.class);

  @Override
  public Object read(Decoder in) {
    return in.getDouble();
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    double number = value instanceof Double boxed ? boxed : (Float) Objects.requireNonNull(value);
    out.putTagged(index, Form.CONTENT, Double.doubleToRawLongBits(number));
  }

  @Override
  public long wordOf(@Nullable Object value) {
    return value instanceof Double number ? Double.doubleToRawLongBits(number) : NO_WORD;
  }

  @Override
  public Class<?> staticType(Object value) {
    return double.class;
  }

  @Override
  public Object convert(Object value, Class<?> target) {
    double number = ((Number) value).doubleValue();
    if (target == Double.class) {
      return number;
    } else if (target == Float.class) {
      float narrow = (float) number;
      if (Float.isInfinite(narrow) && Double.isFinite(number)) {
        throw ConversionErrors.overflowsFloat(value);
      }
      return narrow;
    } else if (target != BigDecimal.class && !INTEGERS.contains(target)) {
      return NO_MATCH;
    } else if (!Double.isFinite(number) || (target != BigDecimal.class && number % 1 != 0)) {
      throw ConversionErrors.doesNotFit(value, target);
    }
    return target == BigDecimal.class
        ? asPrinted(number)
        : Codecs.at(TmeIndex.TME_INDEX_INT).convert(new BigDecimal(number).toBigInteger(), target);
  }

  /**
   * What Python's {@code Decimal(repr(number))} is: the nearest of the shortest decimals that read
   * back as the number. Before JDK 19, {@link Double#toString} may give more digits.
   */
  private static BigDecimal asPrinted(double number) {
    BigDecimal exact = new BigDecimal(number);
    BigDecimal shortest = exact;
    for (int digits = Math.min(17, BigDecimal.valueOf(number).precision()); digits > 0; digits--) {
      BigDecimal near = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (near.doubleValue() != number) {
        // At a power of two, more decimals read back as it from above than from below.
        near = exact.round(new MathContext(digits, RoundingMode.UP));
      }
      if (near.doubleValue() != number) {
        break;
      }
      shortest = near.stripTrailingZeros();
    }
    // repr writes a whole number with ".0", unless it takes an exponent.
    return shortest.scale() < 1 && Math.abs(number) < 1e16 ? shortest.setScale(1) : shortest;
  }
}
