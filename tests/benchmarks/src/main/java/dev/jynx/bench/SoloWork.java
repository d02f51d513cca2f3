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

  static SoloWork named(String name) {
    Stream<SoloWork> all =
        Stream.concat(Stream.of(ArrayWork.values()), Stream.of(MirrorWork.values()));
    return Options.find(all.toList(), name);
  }
}
