package dev.jynx;

import java.io.Serial;

/** Has an upcall raise one of Python's builtin exceptions. */
final class Raise extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  final String pythonType;

  Raise(String pythonType, String message) {
    super(message, null, false, false);
    this.pythonType = pythonType;
  }

  static Raise typeError(String message) {
    return new Raise("TypeError", message);
  }
}
