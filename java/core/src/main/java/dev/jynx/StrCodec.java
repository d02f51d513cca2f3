package dev.jynx;

import org.jspecify.annotations.Nullable;

/** {@code str} is {@link String}. */
final class StrCodec extends TypeCodec {
  @Override
  Object read(Decoder in) {
    return in.getText();
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
    out.putText(value instanceof String text ? text : String.valueOf(value));
  }

  @Override
  Object convert(Object value, Class<?> target) {
    String text = value.toString();
    if (target == Character.class && text.length() != 1) {
      throw Refusals.doesNotFit(value, target);
    } else if (target == Character.class) {
      return text.charAt(0);
    } else if (target == char[].class) {
      return text.toCharArray();
    }
    return target == String.class ? text : NO_MATCH;
  }
}
