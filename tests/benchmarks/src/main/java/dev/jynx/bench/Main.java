package dev.jynx.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Measures the chosen tables and prints the report. Exits with 1 if Jynx gave no figure. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (List.of(args).contains("--help")) {
      System.out.print(Options.USAGE);
      return;
    }
    Options options;
    try {
      options = Options.parse(args);
    } catch (IllegalArgumentException e) {
      refuse(String.valueOf(e.getMessage()));
      return;
    }
    Runs runs = new Runs(options);
    CrossingTable crossings = new CrossingTable(options, runs);
    List<String> paragraphs = new ArrayList<>();
    for (Table table : options.tables()) {
      paragraphs.add(table.measure(options, runs, crossings));
    }
    paragraphs.add(runs.notes());
    paragraphs.removeIf(String::isEmpty);
    if (paragraphs.isEmpty()) {
      refuse("Those tables have nothing for those rows and bridges.");
    }
    publish(conditions(options) + "\n\n" + String.join("\n\n", paragraphs) + "\n");
    System.exit(runs.jynxFailed() ? 1 : 0);
  }

  private static void refuse(String reason) {
    System.err.print(reason + "\n\n" + Options.USAGE);
    System.exit(2);
  }

  private static String conditions(Options options) {
    return "JDK %s, CPython %s, %d cores.%s"
        .formatted(
            System.getProperty("java.version"),
            Workspace.PYTHON_ABI,
            Runtime.getRuntime().availableProcessors(),
            options.effort() == Effort.QUICK ? " Quick mode: the figures are rough." : "");
  }

  private static void publish(String markdown) throws IOException {
    Files.createDirectories(Workspace.LOGS);
    Files.writeString(Workspace.REPORT, markdown, UTF_8);
    System.out.println();
    System.out.writeBytes(markdown.getBytes(UTF_8));
    System.out.println("\nSaved as " + Workspace.REPORT + ", beside the logs.");
  }
}
