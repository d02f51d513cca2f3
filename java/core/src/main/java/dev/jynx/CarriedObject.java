package dev.jynx;

import dev.jynx.internal.crossing.CarriedContent;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import java.lang.reflect.Type;

/** A Python value that holds nothing in Python, and for which Java has no class. */
final class CarriedObject extends PyObject {
  private final CarriedContent content;

  CarriedObject(Namespace namespace, CarriedContent content) {
    super(namespace);
    this.content = content;
  }

  @Override
  void writeContent(Encoder out) {
    content.writeTo(out);
  }

  @Override
  Object convertTo(Type target) {
    return content.convertTo(target);
  }
}
