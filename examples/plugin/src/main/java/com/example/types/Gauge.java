package com.example.types;

import dev.jynx.StubCodec;
import java.util.List;

/** A running total. C code can read its count and its total from the memory of its stub. */
public class Gauge {
  private long count;
  private double total;

  /** Adds one reading. */
  public synchronized void add(double reading) {
    count++;
    total += reading;
  }

  /** Returns the mean of the readings. */
  public synchronized double mean() {
    return total / (double) count;
  }

  static final class Fields implements StubCodec<Gauge> {
    @Override
    public List<?> toParts(Gauge gauge) {
      synchronized (gauge) {
        return List.of(gauge.count, gauge.total);
      }
    }
  }
}
