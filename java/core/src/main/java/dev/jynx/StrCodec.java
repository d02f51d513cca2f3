package dev.jynx;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code str} is {@link String}. */
final class StrCodec extends TypeCodec {
  private static final List<Class<?>> TARGETS =
      List.of(String.class, Character.class, char[].class);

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
  int score(Object value, Class<?> target) {
    return rank(TARGETS, target);
  }

  @Override
  Object convert(Object value, Class<?> target) {
    String text = value.toString();
    if (target == Character.class && text.length() != 1) {
      throw Conversions.doesNotFit(value, target);
    } else if (target == Character.class) {
      return text.charAt(0);
    } else if (target == char[].class) {
      return text.toCharArray();
    }
    return target == String.class ? text : NO_MATCH;
  }
}
