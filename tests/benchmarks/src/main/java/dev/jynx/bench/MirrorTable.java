package dev.jynx.bench;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a call pays for the mirrors that Python has kept, and for linked globals. */
final class MirrorTable {
  private static final Map<MirrorWork, Integer> COUNTS =
      Map.of(
          MirrorWork.KEPT_CONFIG, 10,
          MirrorWork.KEPT_LIST, 1_000_000,
          MirrorWork.KEPT_ROWS, 10_000,
          MirrorWork.KEPT_MAP_EDITED, 100_000,
          MirrorWork.LINKED_CONFIG, 10,
          MirrorWork.LINKED_ROWS, 10_000);

  private MirrorTable() {}

  static String measure(Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Nanoseconds for a small call. Ratio is the time over that with no mirror.",
            List.of("Elements", "Jynx", "No mirror"),
            List.of("Ratio"));
    Cell plain = SoloMeasurement.measure(runs, MirrorWork.NO_MIRROR, 0);
    for (Map.Entry<MirrorWork, Integer> row : new TreeMap<>(COUNTS).entrySet()) {
      Cell time = SoloMeasurement.measure(runs, row.getKey(), row.getValue());
      grid.add(
          row.getKey().id(),
          List.of("%,d".formatted(row.getValue()), time.text(1), plain.text(1)),
          List.of(time.over(plain).stream().mapToObj(Target::times).findAny().orElse("")));
    }
    return grid.toMarkdown();
  }
}
