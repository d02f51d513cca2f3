package dev.jynx.bench;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line. */
record Options(
    Set<Table> tables, Set<Work> rows, Set<Bridge> bridges, Effort effort, List<String> profilers) {
  static final String USAGE =
      """
      Usage: ./dev bench [OPTION...] [-Ppython=PATH] [-PtestJavaHome=PATH]

        --tables A,B   these tables, instead of crossings, sharing, arrays and threads
        --all          every bridge, and every table but profile
        --rows A,B     only these rows of crossings, inputs, interfaces, sizes and profile
        --bridges A,B  these bridges, instead of all but py4j and graalpy
        --quick        rough figures, in a third of the time
        --long         steadier figures, in four times the time
        --prof NAME    add a JMH profiler, such as gc or stack; its output is in the row's log

      Tables:  %s
      Rows:    %s
      Bridges: %s
      """
          .formatted(
              names(List.of(Table.values())), names(Work.all()), names(List.of(Bridge.values())));

  /** Throws {@link IllegalArgumentException} with a message for the user. */
  static Options parse(String[] args) {
    Set<Table> tables = EnumSet.noneOf(Table.class);
    Set<Work> rows = Set.copyOf(Work.all());
    Set<Bridge> bridges = EnumSet.noneOf(Bridge.class);
    boolean isAll = false;
    Effort effort = Effort.NORMAL;
    List<String> profilers = new ArrayList<>();
    Deque<String> rest = new ArrayDeque<>(List.of(args));
    while (!rest.isEmpty()) {
      String option = rest.remove();
      switch (option) {
        case "--tables" -> tables = choose(List.of(Table.values()), valueOf(option, rest));
        case "--all" -> isAll = true;
        case "--rows" -> rows = choose(Work.all(), valueOf(option, rest));
        case "--bridges" -> bridges = choose(List.of(Bridge.values()), valueOf(option, rest));
        case "--quick" -> effort = Effort.QUICK;
        case "--long" -> effort = Effort.LONG;
        case "--prof" -> profilers.add(valueOf(option, rest));
        default -> throw new IllegalArgumentException("Unknown option: " + option);
      }
    }
    if (isAll) {
      // Not every machine has perf.
      tables = EnumSet.complementOf(EnumSet.of(Table.PROFILE));
    } else if (tables.isEmpty()) {
      tables =
          rows.containsAll(Work.all())
              ? EnumSet.of(Table.CROSSINGS, Table.SHARING, Table.ARRAYS, Table.THREADS)
              : EnumSet.of(Table.CROSSINGS, Table.INPUTS);
    }
    if (bridges.isEmpty()) {
      bridges = isAll ? EnumSet.allOf(Bridge.class) : EnumSet.range(Bridge.JYNX, Bridge.JPYPE);
    }
    return new Options(tables, rows, bridges, effort, profilers);
  }

  /** Those of a table's rows that were asked for. */
  <W extends Work> List<W> chosen(Collection<W> candidates) {
    return candidates.stream().filter(rows::contains).toList();
  }

  private static String valueOf(String option, Deque<String> rest) {
    if (rest.isEmpty()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return rest.remove();
  }

  /** The constants in the list, in their own order. */
  private static <T> Set<T> choose(List<T> constants, String list) {
    Set<T> chosen = new LinkedHashSet<>(constants);
    chosen.retainAll(Stream.of(list.split(",", -1)).map(name -> find(constants, name)).toList());
    return chosen;
  }

  static <T> T find(List<T> constants, String name) {
    return constants.stream()
        .filter(constant -> constant.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Unknown name: '" + name + "'"));
  }

  private static String names(List<? extends Named> constants) {
    return constants.stream().map(Named::id).collect(Collectors.joining(" "));
  }
}
