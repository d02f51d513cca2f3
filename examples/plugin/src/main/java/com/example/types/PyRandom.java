package com.example.types;

import dev.jynx.PluginPeer;
import java.math.BigInteger;
import java.util.random.RandomGenerator;

/** Python's {@code random.Random}, as a generator for Java. Both draw from the one state. */
public class PyRandom extends PluginPeer implements RandomGenerator {
  protected PyRandom(Token token) {
    super(token);
  }

  @Override
  public double nextDouble() {
    return invoke("random").asDouble();
  }

  @Override
  public long nextLong() {
    return invoke("getrandbits", Long.SIZE).as(BigInteger.class).longValue();
  }
}
