package dev.jynx.service;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Prints how many embeddings one client gets in a second, alone and beside endless scripts. */
final class Measure {
  private static final int SECONDS = 10;

  public static void main(String[] arguments) throws Exception {
    try (Client client = new Client()) {
      rate(client);
      double alone = rate(client);
      AtomicBoolean goesOn = new AtomicBoolean(true);
      ExecutorService other = Executors.newSingleThreadExecutor();
      Future<?> scripts =
          other.submit(
              () -> {
                while (goesOn.get()) {
                  client.run("while True: pass");
                }
                return null;
              });
      double beside = rate(client);
      goesOn.set(false);
      scripts.get();
      other.shutdown();
      System.out.printf(
          "Embeddings a second: %.0f alone, and %.0f beside a CPU-bound script, which is %.0f%%.%n",
          alone, beside, 100 * beside / alone);
    }
  }

  private static double rate(Client client) throws IOException, InterruptedException {
    long start = System.nanoTime();
    int count = 0;
    while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(SECONDS)) {
      client.embed("Order " + count++ + " has left the warehouse, and should arrive on Tuesday.");
    }
    return count * 1e9 / (System.nanoTime() - start);
  }
}
