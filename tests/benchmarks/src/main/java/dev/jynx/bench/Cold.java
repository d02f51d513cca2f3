package dev.jynx.bench;

import java.lang.reflect.Method;

/** The process that times what a new JVM does first. Arguments: BRIDGE ROW. */
public final class Cold {
  private static final int FIRST_CALLS = 1000;
  private static final int STEPS = 3000;

  private static final String STEP =
      """
      def step(n):
          callee, text = Callee(), StringBuilder()
          text.append(callee.echo("a"))
          return Callee.add(n, 1)
      """;

  /** A row of the table. */
  enum First implements Named {
    START_UP,
    SHORT_JOB,
    FIRST_CALLS,
    FIRST_UPCALL
  }

  private Cold() {}

  // A lambda or a joined string here would load, outside the time, what a bridge may need inside.
  public static void main(String[] args) throws ReflectiveOperationException {
    Bridge bridge = Bridge.valueOf(args[0]);
    long elapsed =
        switch (First.valueOf(args[1])) {
          case START_UP -> startUp(bridge);
          case SHORT_JOB -> shortJob(bridge);
          case FIRST_CALLS -> firstCalls(bridge.start());
          case FIRST_UPCALL -> firstUpcall(bridge.start());
        };
    System.out.println(Measurement.RESULT + elapsed);
    System.exit(0);
  }

  private static long startUp(Bridge bridge) throws ReflectiveOperationException {
    Method firstResult = bridge.adapter().getDeclaredMethod("firstResult", String.class);
    long start = System.nanoTime();
    return since(start, 42, (Long) firstResult.invoke(null, "6 * 7"));
  }

  private static long shortJob(Bridge bridge) throws ReflectiveOperationException {
    long start = System.nanoTime();
    Functions python = (Functions) bridge.start();
    python.shareClass("Callee", Callee.class);
    python.shareClass("StringBuilder", StringBuilder.class);
    python.exec(STEP);
    Functions.Function step = python.function("step");
    long count = 0;
    for (int i = 0; i < STEPS; i++) {
      count = ((Number) step.call(count)).longValue();
    }
    return since(start, STEPS, count);
  }

  private static long firstCalls(Calls python) {
    long start = System.nanoTime();
    long count = 0;
    for (int i = 0; i < FIRST_CALLS; i++) {
      count = python.add(count, 1);
    }
    return since(start, FIRST_CALLS, count);
  }

  private static long firstUpcall(Calls python) {
    Callee callee = new Callee();
    long start = System.nanoTime();
    python.share("callee", callee);
    python.exec("assert callee.next(1) == 2");
    return System.nanoTime() - start;
  }

  private static long since(long start, long expected, long answer) {
    long elapsed = System.nanoTime() - start;
    Measurement.expect(expected, answer);
    return elapsed;
  }
}
