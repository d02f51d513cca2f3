package dev.jynx;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Java object that Python holds through a stub. */
final class JavaObjectCodec extends TypeCodec {
  /** Writes any object as one that stays in Java. */
  static void writeWrapped(Encoder out, Object value) {
    int index =
        value instanceof Throwable
            ? TmeIndex.TME_INDEX_JAVA_THROWABLE
            : TmeIndex.TME_INDEX_JAVA_OBJECT;
    out.putTag(index, Form.CONTENT);
    out.send(value);
  }

  @Override
  Object read(Decoder in) {
    return JavaObjects.get(in.getInt());
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    Objects.requireNonNull(value);
    if (!(out.isCopying() && Copies.write(out, value))) {
      writeWrapped(out, value);
    }
  }
}
