package dev.jynx.internal;

/** Keeps users' values short in messages. */
public final class Excerpts {
  public static final int MAX_LENGTH = 60;

  private Excerpts() {}

  public static String of(String text) {
    return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
  }
}
