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
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code Decimal} is {@link BigDecimal}, with the same digits and exponent. */
public final class DecimalCodec extends TypeCodec {
  private static final Set<Class<?>> FIXED_WIDTH =
      Set.of(Long.class, Integer.class, Short.class, Byte.class);

  private static final int LONG_DIGITS = 19;

  @Override
  public Object read(Decoder in) {
    return new BigDecimal(in.getText());
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
    out.putText(Objects.requireNonNull(value).toString());
  }

  @Override
  public Object convert(Object value, Class<?> target) {
    BigDecimal number = (BigDecimal) value;
    if (target == Double.class || target == Float.class) {
      double near = target == Float.class ? number.floatValue() : number.doubleValue();
      if (!Double.isFinite(near) || new BigDecimal(near).compareTo(number) != 0) {
        throw ConversionErrors.doesNotFit(value, target);
      }
      return Codecs.at(TmeIndex.TME_INDEX_FLOAT).convert(near, target);
    } else if (target == BigInteger.class || FIXED_WIDTH.contains(target)) {
      return Codecs.at(TmeIndex.TME_INDEX_INT).convert(whole(number, target), target);
    }
    return NO_MATCH;
  }

  private static BigInteger whole(BigDecimal number, Class<?> target) {
    if (number.signum() == 0) {
      return BigInteger.ZERO;
    }
    // Counted first, because expanding an exponent such as that of 1E+99999999 takes minutes.
    long digits = (long) number.precision() - number.scale();
    if (digits <= 0 || (digits > LONG_DIGITS && target != BigInteger.class)) {
      throw ConversionErrors.doesNotFit(number, target);
    }
    try {
      return number.toBigIntegerExact();
    } catch (ArithmeticException notWhole) {
      throw ConversionErrors.doesNotFit(number, target);
    }
  }
}
