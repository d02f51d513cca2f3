package dev.jynx.bench;

import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs measurements, so that one that goes wrong costs a cell and a note, not the report. */
final class Runs {
  private static final Pattern UNSUPPORTED =
      Pattern.compile(Pattern.quote(Calls.Unsupported.class.getName()) + ": (.+)");

  private final Options options;
  private final Map<Bridge, Installation> installed = new EnumMap<>(Bridge.class);
  private final Map<Bridge, Cell> unavailable = new EnumMap<>(Bridge.class);
  private final Set<String> notes = new LinkedHashSet<>();
  private boolean jynxFailed;

  interface Timing {
    double nanoseconds(Stopwatch stopwatch)
        throws Command.Failure, IOException, InterruptedException;
  }

  Runs(Options options) {
    this.options = options;
  }

  /** The name, with the bridge's, is that of the log. */
  Cell measure(Bridge bridge, String name, Timing timing) throws InterruptedException {
    Cell cell = unavailable.get(bridge);
    if (cell == null) {
      cell = attempt(bridge, name, timing);
    }
    System.err.printf("%-20s %-7s %13s%n", name, bridge.title, cell.text(1));
    if (cell instanceof Cell.Missing missing) {
      notes.add("- %s, %s: %s".formatted(bridge.title, missing.label(), missing.reason()));
      jynxFailed |= bridge == Bridge.JYNX;
    }
    return cell;
  }

  Cell measure(String name, Job job) throws InterruptedException {
    return measure(job.bridge(), name, stopwatch -> stopwatch.time(job));
  }

  /** Why each missing figure is missing, as Markdown. */
  String notes() {
    return String.join("\n", notes);
  }

  boolean jynxFailed() {
    return jynxFailed;
  }

  private Cell attempt(Bridge bridge, String name, Timing timing) throws InterruptedException {
    Installation installation = installed.get(bridge);
    if (installation == null) {
      try {
        installation = Installation.of(bridge);
        installed.put(bridge, installation);
      } catch (Command.Failure | IOException e) {
        Cell cell = new Cell.Missing("unavailable", "cannot be installed: " + e.getMessage());
        unavailable.put(bridge, cell);
        return cell;
      }
    }
    try {
      return new Cell.Time(timing.nanoseconds(new Stopwatch(bridge, installation, options, name)));
    } catch (Command.Failure failure) {
      return explain(failure);
    } catch (IOException e) {
      return new Cell.Missing("failed", e.toString());
    }
  }

  private static Cell explain(Command.Failure failure) {
    Matcher unsupported = UNSUPPORTED.matcher(failure.output);
    if (unsupported.find()) {
      return new Cell.Missing("unsupported", unsupported.group(1));
    }
    if (failure.output.contains("Unable to acquire the JMH lock")) {
      return new Cell.Missing("busy", "another JMH was running on this machine");
    }
    String label = "failed";
    if (failure.output.contains("A fatal error has been detected")) {
      label = "crashed";
    } else if (failure.output.contains("AssertionError")) {
      label = "wrong answer";
    }
    return new Cell.Missing(label, String.valueOf(failure.getMessage()));
  }
}
