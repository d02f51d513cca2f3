package dev.jynx.cli;

import dev.jynx.TypeMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The registry as aligned text. */
final class TypeTable {
  private static final List<String> HEADINGS =
      List.of("Index", "Python type", "Java class", "Pattern", "Mirrored bytes", "Subclass peer");

  private TypeTable() {}

  static String text() {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    TypeMap.entries().forEach(entry -> rows.add(cells(entry)));
    int[] widths = new int[HEADINGS.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      table.append(line.toString().stripTrailing()).append('\n');
    }
    return table.toString();
  }

  private static List<String> cells(TypeMap.Entry entry) {
    Class<?> subclass = entry.jySubclass();
    return List.of(
        Integer.toString(entry.index()),
        entry.typeName(),
        entry.jyClass().getTypeName(),
        entry.pattern().name().toLowerCase(Locale.ROOT).replace('_', ' '),
        entry.truncateTrailing() == 0 ? "" : Integer.toString(entry.truncateTrailing()),
        subclass == null ? "" : subclass.getTypeName());
  }
}
