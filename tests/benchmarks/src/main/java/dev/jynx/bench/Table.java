package dev.jynx.bench;

import java.io.IOException;
import java.util.Locale;

/** A part of the report that can be asked for on its own. */
enum Table {
  CROSSINGS,
  INPUTS,
  INTERFACES,
  START_UP,
  SIZES,
  SHARING,
  ARRAYS,
  PURE_PYTHON,
  THREADS;

  /** Its name on the command line. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns Markdown, which is empty if the options leave nothing to measure. */
  String measure(Options options, Runs runs) throws IOException, InterruptedException {
    return switch (this) {
      case CROSSINGS -> new CrossingTable(options, runs).crossings();
      case INPUTS -> new CrossingTable(options, runs).inputs();
      case INTERFACES -> InterfaceTable.measure(options, runs);
      case START_UP -> StartUpTable.measure(options, runs);
      case SIZES -> SizeTable.measure(options, runs);
      case SHARING -> ArrayTables.sharing(options, runs);
      case ARRAYS -> ArrayTables.copying(options, runs);
      case PURE_PYTHON -> PurePythonTable.measure(options, runs);
      case THREADS -> ThreadTable.measure(options, runs);
    };
  }
}
