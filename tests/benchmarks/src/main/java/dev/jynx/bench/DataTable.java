package dev.jynx.bench;

import java.util.List;

/** Beans, streams and tensors, beside records, Python's own file and an ndarray. */
final class DataTable {
  private DataTable() {}

  static String measure(Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Microseconds an operation. Ratio is the first time over the second.",
            List.of("First", "Second"));
    compare(grid, runs, DataWork.BEANS, DataWork.RECORDS, 100_000, 1.5);
    compare(grid, runs, DataWork.INPUT_STREAM, DataWork.BYTES_IO, 64 << 20, 1.5);
    compare(grid, runs, DataWork.DLPACK, DataWork.FLOAT_NDARRAY, 1_000_000, 1.1);
    compare(grid, runs, DataWork.DLPACK, DataWork.FLOAT_NDARRAY, 384, 1.1);
    return grid.toMarkdown();
  }

  private static void compare(
      Grid grid, Runs runs, DataWork work, DataWork usual, int count, double most)
      throws InterruptedException {
    Cell first = SoloMeasurement.measure(runs, work, count);
    Cell second = SoloMeasurement.measure(runs, usual, count);
    grid.add(
        "%s, %s: %,d".formatted(work.id(), usual.id(), count),
        List.of(first.text(1e3), second.text(1e3)),
        Target.atMost(most).judge(first.over(second)));
  }
}
