package dev.jynx.bench;

/** The process that times a short job, from the start of Python. Argument: BRIDGE. */
public final class ShortJob {
  private static final int CALLS = 3000;

  private static final String STEP =
      """
      def step(n):
          callee, text = Callee(), StringBuilder()
          text.append(callee.echo("a"))
          return Callee.add(n, 1)
      """;

  private ShortJob() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    Bridge bridge = Bridge.valueOf(args[0]);
    long start = System.nanoTime();
    Functions python = (Functions) bridge.start();
    python.shareClass("Callee", Callee.class);
    python.shareClass("StringBuilder", StringBuilder.class);
    python.exec(STEP);
    Functions.Function step = python.function("step");
    long count = 0;
    for (int i = 0; i < CALLS; i++) {
      count = ((Number) step.call(count)).longValue();
    }
    long elapsed = System.nanoTime() - start;
    if (count != CALLS) {
      throw new AssertionError("wrong answer: " + count);
    }
    System.out.println(Measurement.RESULT + elapsed);
    System.exit(0);
  }
}
