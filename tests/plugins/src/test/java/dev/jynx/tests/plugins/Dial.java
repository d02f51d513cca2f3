package dev.jynx.tests.plugins;

import dev.jynx.StubCodec;
import java.util.List;

/** The fixture {@code unruly} puts the value at that offset of this object's stub. */
public final class Dial {
  public long offset;
  public long value;
  public boolean isJammed;

  static final class Fields implements StubCodec<Dial> {
    @Override
    public List<?> toParts(Dial dial) {
      if (dial.isJammed) {
        throw new ArithmeticException("jammed");
      }
      return List.of(dial.offset, dial.value);
    }
  }
}
