package dev.jynx.bench;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The same calls through each of Jynx's interfaces. */
final class InterfaceTable {
  private static final Target TARGET = Target.atMost(1.2);
  private static final List<Row> ROWS =
      List.of(Row.NOOP, Row.ADD, Row.STR32, Row.KWARGS, Row.METHOD, Row.LIST_IN, Row.LIST_OUT);

  private InterfaceTable() {}

  static String measure(Options options, Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Nanoseconds a call in Jynx. Ratio is the time through an interface over that of call.",
            Stream.of(Via.values()).map(via -> via.heading).toList());
    for (Row row : options.chosen(ROWS)) {
      Map<Via, Cell> cells = new EnumMap<>(Via.class);
      for (Via via : Via.values()) {
        if (via.expresses(row)) {
          String name = row.id() + "-" + via.id();
          Job job = new Job(Bridge.JYNX, row, 1, via, options.effort().briefer());
          cells.put(via, runs.measure(name, job));
        }
      }
      Cell typed = Objects.requireNonNull(cells.get(Via.INTERFACE));
      Cell plain = Objects.requireNonNull(cells.get(Via.CALL));
      grid.add(row.id(), Cell.texts(List.of(Via.values()), cells), TARGET.judge(typed.over(plain)));
    }
    return grid.toMarkdown();
  }
}
