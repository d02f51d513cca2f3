package dev.jynx.spark.internal;

import java.io.Serial;

/** A value that the other side cannot hold as it is. */
final class InexactValueException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  InexactValueException(String message) {
    super(message);
  }
}
