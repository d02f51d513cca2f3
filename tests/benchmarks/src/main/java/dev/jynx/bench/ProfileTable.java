package dev.jynx.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whose code each of Jynx's rows spends its time in, as Linux's {@code perf} samples it. */
final class ProfileTable {
  private static final Path SAMPLES = Workspace.LOGS.resolve("perf.data");

  /** JMH names its thread after the benchmark, and Linux keeps this much of the name. */
  private static final String MEASURED_THREAD = "dev.jynx.bench.";

  /** The part of a run that lies within the measured iterations. */
  private static final String MEASURED_TIME = "70%-95%";

  private static final Pattern LIBRARY_SHARE =
      Pattern.compile("(?m)^ *([0-9.]+)% +" + Pattern.quote(MEASURED_THREAD) + " +(\\S.*)$");

  private enum Owner {
    /** With the C library, which holds the GIL's mutex, and with extension modules. */
    CPYTHON("CPython"),
    JVM("JVM and kernel"),
    RUST("Jynx's Rust"),
    JAVA("Compiled Java");

    final String heading;

    Owner(String heading) {
      this.heading = heading;
    }

    static Owner of(String library) {
      if (library.startsWith("libjynx")) {
        return RUST;
      } else if (library.startsWith("[JIT]")) {
        return JAVA;
      }
      return library.matches("(libjvm|libjava|\\[).*") ? JVM : CPYTHON;
    }
  }

  private ProfileTable() {}

  static String measure(Options options, Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Nanoseconds an operation in Jynx under perf, by whose code was running.",
            List.of("All"),
            Stream.of(Owner.values()).map(owner -> owner.heading).toList());
    for (Work row : options.chosen(Work.all())) {
      Job job = new Job(Bridge.JYNX, row, 1, Via.CALL, options.effort());
      List<String> parts = new ArrayList<>();
      Cell all = runs.measure(Bridge.JYNX, row.id() + "-perf", watch -> sample(watch, job, parts));
      while (parts.size() < Owner.values().length) {
        parts.add("");
      }
      grid.add(row.id(), List.of(all.text(1)), parts);
    }
    return grid.toMarkdown();
  }

  /** Returns the job's time, and adds each owner's part of it. */
  private static double sample(Stopwatch stopwatch, Job job, List<String> parts)
      throws Command.Failure, IOException, InterruptedException {
    double time =
        stopwatch.time(
            stopwatch.command(job).under("perf", "record", "-qNF", 2000, "-o", SAMPLES, "--"));
    String report =
        new Command("perf", "report", "--stdio", "-qi", SAMPLES, "--sort", "comm,dso")
            .with(List.of("--time", MEASURED_TIME))
            .run(job.work().id() + "-shares");
    Files.delete(SAMPLES);
    Map<Owner, Double> shares = new EnumMap<>(Owner.class);
    for (Matcher line = LIBRARY_SHARE.matcher(report); line.find(); ) {
      shares.merge(Owner.of(line.group(2)), Double.valueOf(line.group(1)), Double::sum);
    }
    double whole = shares.values().stream().mapToDouble(Double::doubleValue).sum();
    if (whole == 0) {
      throw new Command.Failure("perf took no samples of the measured thread", report);
    }
    for (Owner owner : Owner.values()) {
      parts.add(new Cell.Time(time * shares.getOrDefault(owner, 0.0) / whole).text(1));
    }
    return time;
  }
}
