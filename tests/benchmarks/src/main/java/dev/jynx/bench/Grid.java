package dev.jynx.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Markdown table, padded so that it also reads well in a terminal. */
final class Grid {
  private final String caption;
  private final List<List<String>> lines = new ArrayList<>();

  Grid(String caption, List<String> headings) {
    this(caption, headings, Target.HEADINGS);
  }

  Grid(String caption, List<String> headings, List<String> verdictHeadings) {
    this.caption = caption;
    add("Row", headings, verdictHeadings);
  }

  void add(String name, List<String> figures, List<String> verdict) {
    lines.add(Stream.of(List.of(name), figures, verdict).flatMap(List::stream).toList());
  }

  /** Empty if no row was added. */
  String toMarkdown() {
    if (lines.size() == 1) {
      return "";
    }
    List<String> formats = new ArrayList<>();
    List<String> rules = new ArrayList<>();
    for (int column = 0; column < lines.get(0).size(); column++) {
      int width = width(column);
      formats.add(column == 0 ? " %-" + width + "s " : " %" + width + "s ");
      rules.add("-".repeat(width + 1) + (column == 0 ? "-" : ":"));
    }
    String format = line(formats);
    List<String> text = new ArrayList<>();
    lines.forEach(fields -> text.add(format.formatted(fields.toArray())));
    text.add(1, line(rules));
    return caption + "\n\n" + String.join("\n", text);
  }

  private int width(int column) {
    return lines.stream().mapToInt(fields -> fields.get(column).length()).max().orElseThrow();
  }

  private static String line(List<String> fields) {
    return fields.stream().collect(joining("|", "|", "|"));
  }
}
