package dev.jynx.bench;

import java.util.EnumSet;
import java.util.List;

/** Whether sharing costs the same at any size, and how copying compares with Java's own. */
final class ArrayTables {
  private static final int KILOBYTE = (1 << 10) / Double.BYTES;
  private static final int GIGABYTE = (1 << 30) / Double.BYTES;
  private static final int MILLION = 1_000_000;

  private ArrayTables() {}

  static String sharing(Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Nanoseconds to share memory and read its last number. Ratio is 1 GB over 1 KB.",
            List.of("1 KB", "1 GB"));
    for (ArrayWork work : EnumSet.range(ArrayWork.DIRECT_BUFFER, ArrayWork.ARROW_BATCH)) {
      Cell small = SoloMeasurement.measure(runs, work, KILOBYTE);
      Cell large = SoloMeasurement.measure(runs, work, GIGABYTE);
      grid.add(
          work.id(),
          List.of(small.text(1), large.text(1)),
          Target.atMost(1.5).judge(large.over(small)));
    }
    return grid.toMarkdown();
  }

  static String copying(Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Microseconds to move a million doubles. Ratio is the time over that of clone().",
            List.of("Jynx", "clone()"));
    Cell clone = SoloMeasurement.measure(runs, ArrayWork.JAVA_CLONE, MILLION);
    for (ArrayWork work : EnumSet.range(ArrayWork.NDARRAY_TO_ARRAY, ArrayWork.ARRAY_COPY)) {
      Cell time = SoloMeasurement.measure(runs, work, MILLION);
      grid.add(
          work.id(),
          List.of(time.text(1e3), clone.text(1e3)),
          Target.atMost(2 * passes(work)).judge(time.over(clone)));
    }
    return grid.toMarkdown();
  }

  /** How often the row has to go over the data. */
  private static int passes(ArrayWork work) {
    return switch (work) {
      case ARRAY_READ -> 3; // The copy, the snapshot and the comparison.
      case ARRAY_WRITE_BACK -> 5; // Also NumPy's work and the write-back.
      default -> 1;
    };
  }
}
