package dev.jynx.internal.worker;

import dev.jynx.internal.wire.Command;
import dev.jynx.internal.wire.Pipes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The thread dumps that one worker has been asked for, which arrive in parts. */
final class Dumps {
  /** A worker gives up on the GIL long before this. */
  private static final long PATIENCE_MILLIS = 10_000;

  private record Dump(StringBuilder text, CountDownLatch isWhole) {}

  private final AtomicLong lastNumber = new AtomicLong();
  private final Map<Long, Dump> awaited = new ConcurrentHashMap<>();

  /** Asks at once. The result waits for the answer. */
  Supplier<String> start(Worker worker) {
    long number = lastNumber.incrementAndGet();
    Dump dump = new Dump(new StringBuilder(), new CountDownLatch(1));
    awaited.put(number, dump);
    worker.command(Command.DUMP, Pipes.MAIN_LANE, number);
    return () -> {
      Uninterrupted.await(dump.isWhole, worker.hasEnded() ? 0 : PATIENCE_MILLIS);
      boolean isWhole = awaited.remove(number) == null;
      return "Python in the worker "
          + worker.pid()
          + ":\n\n"
          + (isWhole ? dump.text : "It did not answer.\n");
    };
  }

  /** The last part is empty. */
  void take(long number, String part) {
    Dump dump = part.isEmpty() ? awaited.remove(number) : awaited.get(number);
    if (dump != null) {
      dump.text.append(part);
      if (part.isEmpty()) {
        dump.isWhole.countDown();
      }
    }
  }

  /** The worker has ended. */
  void abandon() {
    awaited.values().forEach(dump -> dump.isWhole.countDown());
  }
}
