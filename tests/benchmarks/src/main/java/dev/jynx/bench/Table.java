package dev.jynx.bench;

import java.io.IOException;
import java.util.Locale;

/** A part of the report that can be asked for on its own. */
enum Table {
  CROSSINGS,
  START_UP,
  SIZES,
  JYNX_TYPED,
  JYTHON,
  SHARING,
  ARRAYS,
  PURE_PYTHON;

  /** Its name on the command line. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns Markdown, which is empty if the options leave nothing to measure. */
  String measure(Options options, Runs runs) throws IOException, InterruptedException {
    return switch (this) {
      case CROSSINGS -> CrossingTable.measure(options, runs);
      case START_UP -> StartUpTable.measure(options, runs);
      case SIZES -> SizeTable.measure(options, runs);
      case JYNX_TYPED -> TypedTable.measure(options, runs);
      case JYTHON -> JythonTable.measure(options, runs);
      case SHARING -> ArrayTables.sharing(options, runs);
      case ARRAYS -> ArrayTables.copying(options, runs);
      case PURE_PYTHON -> PurePythonTable.measure(options, runs);
    };
  }
}
