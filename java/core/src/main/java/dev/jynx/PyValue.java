package dev.jynx;

import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import org.jspecify.annotations.Nullable;

/** A mirrored value that carries its content, and holds nothing in Python. */
final class PyValue extends PyObject {
  private final @Nullable Object value;

  PyValue(Namespace namespace, @Nullable Object value) {
    super(namespace);
    this.value = value;
  }

  @Override
  public boolean isNone() {
    requireOpen();
    return value == null;
  }

  @Override
  public @Nullable Object toJava() {
    requireOpen();
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  @Override
  @Nullable Object content() {
    return toJava();
  }

  @Override
  public long asLong() {
    return toJava() instanceof Long number ? number : super.asLong();
  }

  @Override
  public double asDouble() {
    return toJava() instanceof Double number ? number : super.asDouble();
  }

  @Override
  public boolean asBoolean() {
    return toJava() instanceof Boolean truth ? truth : super.asBoolean();
  }

  @Override
  public String asString() {
    return toJava() instanceof String text ? text : super.asString();
  }

  @Override
  void writeContent(Encoder out) {
    out.write(value);
  }
}
