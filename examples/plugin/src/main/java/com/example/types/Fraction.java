package com.example.types;

import dev.jynx.PyObject;
import dev.jynx.ValueCodec;
import java.math.BigInteger;
import java.util.List;

/** Python's {@code fractions.Fraction}. */
public record Fraction(BigInteger numerator, BigInteger denominator) {
  /** Makes one of small numbers. */
  public static Fraction of(long numerator, long denominator) {
    return new Fraction(BigInteger.valueOf(numerator), BigInteger.valueOf(denominator));
  }

  static final class Codec implements ValueCodec<Fraction> {
    @Override
    public List<?> toParts(Fraction value) {
      return List.of(value.numerator(), value.denominator());
    }

    @Override
    public Fraction fromParts(List<PyObject> parts) {
      return new Fraction(parts.get(0).as(BigInteger.class), parts.get(1).as(BigInteger.class));
    }
  }
}
