package dev.jynx.internal.crossing;

import java.lang.reflect.Type;

/** The content of a Python value that has neither a handle nor a Java value. */
public interface CarriedContent {
  void writeTo(Encoder out);

  /** Gives {@link TypeCodec#NO_MATCH} for a type that it never converts to. */
  Object convertTo(Type target);
}
