package dev.jynx.bench;

import java.io.IOException;

/** A part of the report that can be asked for on its own. */
enum Table implements Named {
  CROSSINGS,
  MIXED,
  INPUTS,
  INTERFACES,
  START_UP,
  CROWD,
  SIZES,
  SHARING,
  ARRAYS,
  MIRRORS,
  PURE_PYTHON,
  THREADS,
  WORKERS,
  DATA,
  PROFILE;

  private boolean hasPeers() {
    return this == CROSSINGS || this == MIXED || this == INPUTS || this == START_UP;
  }

  /** Returns Markdown, which is empty if the options leave nothing to measure. */
  String measure(Options options, Runs runs, CrossingTable crossings)
      throws IOException, InterruptedException {
    if (!hasPeers() && !options.bridges().contains(Bridge.JYNX)) {
      return "";
    }
    return switch (this) {
      case CROSSINGS -> crossings.crossings();
      case MIXED -> crossings.mixed();
      case INPUTS -> crossings.inputs();
      case INTERFACES -> InterfaceTable.measure(options, runs);
      case START_UP -> StartUpTable.measure(options, runs);
      case CROWD -> CrowdTable.measure(options, runs);
      case SIZES -> SizeTable.measure(options, runs);
      case SHARING -> ArrayTables.sharing(runs);
      case ARRAYS -> ArrayTables.copying(runs);
      case MIRRORS -> MirrorTable.measure(runs);
      case PURE_PYTHON -> PurePythonTable.measure(options, runs);
      case THREADS -> ThreadTable.measure(options, runs);
      case WORKERS -> WorkerTable.measure(options, runs);
      case DATA -> DataTable.measure(runs);
      case PROFILE -> ProfileTable.measure(options, runs);
    };
  }
}
