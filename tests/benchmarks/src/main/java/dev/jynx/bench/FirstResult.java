package dev.jynx.bench;

/** The process that times one start of Python, up to its first result. Argument: BRIDGE. */
public final class FirstResult {
  private FirstResult() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    var firstResult =
        Bridge.valueOf(args[0]).adapter().getDeclaredMethod("firstResult", String.class);
    long start = System.nanoTime();
    Object answer = firstResult.invoke(null, "6 * 7");
    long elapsed = System.nanoTime() - start;
    if (!Long.valueOf(42).equals(answer)) {
      throw new AssertionError("wrong answer: " + answer);
    }
    System.out.println(Measurement.RESULT + elapsed);
    System.exit(0);
  }
}
