package dev.jynx.bench;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The command line. */
record Options(
    Set<Table> tables, Set<Row> rows, Set<Bridge> bridges, Effort effort, List<String> profilers) {
  static final String USAGE =
      """
      Usage: ./dev bench [OPTION...] [-Ppython=PATH] [-PtestJavaHome=PATH]

        --tables A,B   these tables, instead of crossings, sharing and arrays
        --all          every table
        --rows A,B     only these rows of crossings and sizes
        --bridges A,B  only these bridges
        --quick        rough figures, in a third of the time
        --long         steadier figures, in four times the time
        --prof NAME    add a JMH profiler, such as gc or stack; its output is in the row's log

      Tables:  %s
      Rows:    %s
      Bridges: %s
      """
          .formatted(names(Table.class), names(Row.class), names(Bridge.class));

  /** Throws {@link IllegalArgumentException} with a message for the user. */
  static Options parse(String[] args) {
    Set<Table> tables = EnumSet.noneOf(Table.class);
    Set<Row> rows = EnumSet.allOf(Row.class);
    Set<Bridge> bridges = EnumSet.allOf(Bridge.class);
    Effort effort = Effort.NORMAL;
    List<String> profilers = new ArrayList<>();
    Deque<String> rest = new ArrayDeque<>(List.of(args));
    while (!rest.isEmpty()) {
      String option = rest.remove();
      switch (option) {
        case "--tables" -> tables = choose(Table.class, valueOf(option, rest));
        case "--all" -> tables = EnumSet.allOf(Table.class);
        case "--rows" -> rows = choose(Row.class, valueOf(option, rest));
        case "--bridges" -> bridges = choose(Bridge.class, valueOf(option, rest));
        case "--quick" -> effort = Effort.QUICK;
        case "--long" -> effort = Effort.LONG;
        case "--prof" -> profilers.add(valueOf(option, rest));
        default -> throw new IllegalArgumentException("Unknown option: " + option);
      }
    }
    if (tables.isEmpty()) {
      boolean isWhole = rows.size() == Row.values().length;
      tables =
          isWhole
              ? EnumSet.of(Table.CROSSINGS, Table.SHARING, Table.ARRAYS)
              : EnumSet.of(Table.CROSSINGS);
    }
    return new Options(tables, rows, bridges, effort, profilers);
  }

  private static String valueOf(String option, Deque<String> rest) {
    if (rest.isEmpty()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return rest.remove();
  }

  private static <E extends Enum<E>> Set<E> choose(Class<E> type, String list) {
    Set<E> chosen = EnumSet.noneOf(type);
    for (String name : list.split(",", -1)) {
      try {
        chosen.add(Enum.valueOf(type, name.toUpperCase(Locale.ROOT)));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("Unknown name: '" + name + "'", e);
      }
    }
    return chosen;
  }

  private static String names(Class<? extends Enum<?>> type) {
    return Arrays.stream(type.getEnumConstants())
        .map(constant -> constant.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(" "));
  }
}
