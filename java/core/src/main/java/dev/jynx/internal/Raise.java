package dev.jynx.internal;

import java.io.Serial;

/** Has an upcall raise one of Python's builtin exceptions. */
public final class Raise extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  public final String pythonType;

  public Raise(String pythonType, String message) {
    super(message, null, false, false);
    this.pythonType = pythonType;
  }

  public static Raise typeError(String message) {
    return new Raise("TypeError", message);
  }
}
