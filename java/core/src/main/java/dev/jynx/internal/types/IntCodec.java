package dev.jynx.internal.types;

import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Protocol;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code int} is {@link Long}, or {@link BigInteger} if it needs more bits. */
public final class IntCodec extends TypeCodec {

  @Override
  public Object read(Decoder in) {
    long small = in.getLong();
    if (small != Protocol.LARGE_INT) {
      return small;
    }
    BigInteger large = new BigInteger(in.getBytes());
    return large.bitLength() < Long.SIZE ? (Object) large.longValue() : large;
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    long small =
        value instanceof BigInteger large && fits(large) ? large.longValue() : wordOf(value);
    out.putTagged(index, Form.CONTENT, small);
    if (small == Protocol.LARGE_INT) {
      out.putBytes(large((Number) Objects.requireNonNull(value)).toByteArray());
    }
  }

  @Override
  public long wordOf(@Nullable Object value) {
    if (value instanceof Long number) {
      return number;
    } else if (value instanceof Integer number) {
      return number;
    }
    return value instanceof Short || value instanceof Byte ? ((Number) value).longValue() : NO_WORD;
  }

  @Override
  public Class<?> staticType(Object value) {
    if (value instanceof Long number) {
      return number == number.intValue() ? int.class : long.class;
    }
    return value.getClass();
  }

  @Override
  public Object convert(Object value, Class<?> target) {
    Number number = (Number) value;
    if (target == BigInteger.class) {
      return large(number);
    } else if (target == BigDecimal.class) {
      return new BigDecimal(large(number));
    } else if (target == Double.class || target == Float.class) {
      double near = target == Float.class ? number.floatValue() : number.doubleValue();
      boolean exact =
          Math.abs(near) < 0x1p24
              || (Double.isFinite(near)
                  && new BigDecimal(near).toBigInteger().equals(large(number)));
      return ConversionErrors.exactly(
          exact, value, target == Float.class ? (Object) (float) near : (Object) near);
    }
    Number narrow = narrow(number.longValue(), target);
    return narrow == null
        ? NO_MATCH
        : ConversionErrors.exactly(
            fits(number) && narrow.longValue() == number.longValue(), value, narrow);
  }

  private static @Nullable Number narrow(long value, Class<?> target) {
    if (target == Long.class) {
      return value;
    } else if (target == Integer.class) {
      return (int) value;
    } else if (target == Short.class) {
      return (short) value;
    }
    return target == Byte.class ? (Number) (byte) value : null;
  }

  private static boolean fits(Number number) {
    return !(number instanceof BigInteger large) || large.bitLength() < Long.SIZE;
  }

  private static BigInteger large(Number number) {
    return number instanceof BigInteger large ? large : BigInteger.valueOf(number.longValue());
  }
}
