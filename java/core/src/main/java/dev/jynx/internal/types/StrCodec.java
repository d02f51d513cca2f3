package dev.jynx.internal.types;

import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import org.jspecify.annotations.Nullable;

/** {@code str} is {@link String}. */
public final class StrCodec extends TypeCodec {
  @Override
  public Object read(Decoder in) {
    return in.getText();
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
    out.putText(value instanceof String text ? text : String.valueOf(value));
  }

  @Override
  public Object convert(Object value, Class<?> target) {
    String text = value.toString();
    if (target == Character.class && text.length() != 1) {
      throw ConversionErrors.doesNotFit(value, target);
    } else if (target == Character.class) {
      return text.charAt(0);
    } else if (target == char[].class) {
      return text.toCharArray();
    }
    return target == String.class ? text : NO_MATCH;
  }
}
