package com.example.types;

import dev.jynx.CPeerNativeDelegateSubtype;

/** An instance of a subclass of {@code random.Random}, such as {@code SystemRandom}. */
public final class PyRandomCPeer extends PyRandom implements CPeerNativeDelegateSubtype {
  PyRandomCPeer(Token token) {
    super(token);
  }
}
