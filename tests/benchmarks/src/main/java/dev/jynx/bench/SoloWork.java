package dev.jynx.bench;

import dev.jynx.Python;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** A row that measures Jynx alone. */
interface SoloWork extends Named {
  /** What each operation gives. */
  double LAST = 2.5;

  /** Makes the data, which lasts as long as the process, and returns the operation to time. */
  DoubleSupplier prepare(Python py, int count);

  /** How many threads run the operation at once. */
  default int threads(int count) {
    return 1;
  }

  static SoloWork named(String name) {
    Stream<SoloWork> all =
        Stream.of(ArrayWork.values(), MirrorWork.values(), WorkerWork.values(), DataWork.values())
            .flatMap(Stream::of);
    return Options.find(all.toList(), name);
  }
}
