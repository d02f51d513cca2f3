package dev.jynx.bench;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** What came of one measurement. */
sealed interface Cell {
  record Time(double nanoseconds) implements Cell {}

  /** No figure: a word for the table, and the reason for a note below it. */
  record Missing(String label, String reason) implements Cell {}

  /** The time as a multiple of {@code unit} nanoseconds, or the word that stands in for it. */
  default String text(double unit) {
    if (this instanceof Time time) {
      double figure = time.nanoseconds() / unit;
      return String.format(Locale.ROOT, figure < 100 ? "%.1f" : "%,.0f", figure);
    }
    return ((Missing) this).label();
  }

  default OptionalDouble over(Cell other) {
    return this instanceof Time time && other instanceof Time divisor
        ? OptionalDouble.of(time.nanoseconds() / divisor.nanoseconds())
        : OptionalDouble.empty();
  }

  /** Nanoseconds for each column, and a blank where there is no cell. */
  static <K> List<String> texts(List<K> columns, Map<K, Cell> cells) {
    return columns.stream().map(cells::get).map(cell -> cell == null ? "" : cell.text(1)).toList();
  }
}
