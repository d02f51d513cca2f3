package dev.jynx.bench;

import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;

/** The main table's ratios as bars from the 1× line, on a logarithmic axis. */
final class Chart {
  // There is no background, so each colour has to stand out on both white and near-black.
  private static final String INK = "#737c87";
  private static final String BAR = "#2f81f7";
  private static final String MARK = "#d9730d";

  private static final int WIDTH = 720;
  private static final int LEFT = 170;
  private static final int RIGHT = WIDTH - 24;
  private static final int TOP = 56;
  private static final int ROW = 22;

  private final Map<Row, Double> ratios;
  private final StringBuilder svg = new StringBuilder();

  /** The ends of the axis, as powers of two. */
  private final int lowest;

  private final int highest;

  Chart(Map<Row, Double> ratios) {
    this.ratios = ratios;
    DoubleSummaryStatistics powers =
        ratios.entrySet().stream()
            .flatMapToDouble(it -> DoubleStream.of(1, it.getValue(), it.getKey().target().bound()))
            .map(Chart::log2)
            .summaryStatistics();
    lowest = (int) Math.floor(powers.getMin());
    highest = (int) Math.floor(powers.getMax()) + 1;
  }

  String toSvg() {
    int bottom = TOP + ROW * ratios.size();
    svg.setLength(0);
    svg.append(
        """
        <svg xmlns="http://www.w3.org/2000/svg" role="img" width="%1$s" height="%2$s" \
        viewBox="0 0 %1$s %2$s" font-family="sans-serif" font-size="13" fill="%3$s">
        <title>Jynx's speed over the fastest peer's, on each row</title>
        """
            .formatted(WIDTH, bottom + 30, INK));
    text(
        12, 20, "start", "Jynx's speed over the fastest in-process CPython peer's, on a log scale");
    rectangle(LEFT, 31, 24, 12, BAR, 1);
    text(LEFT + 30, 42, "start", "measured");
    rectangle(LEFT + 120, 28, 3, 18, MARK, 1);
    text(LEFT + 130, 42, "start", "target");
    for (int power = lowest; power <= highest; power++) {
      double ratio = Math.pow(2, power);
      rectangle(x(ratio) - 0.5, TOP, 1, bottom - TOP, INK, 0.3);
      text(x(ratio), bottom + 18, "middle", (power < 0 ? "1/" : "") + (1 << Math.abs(power)) + "×");
    }
    int y = TOP;
    for (Map.Entry<Row, Double> entry : ratios.entrySet()) {
      bar(entry.getKey(), entry.getValue(), y);
      y += ROW;
    }
    rectangle(x(1) - 1, TOP, 2, bottom - TOP, INK, 1);
    return svg + "</svg>\n";
  }

  private void bar(Row row, double ratio, int y) {
    text(12, y + 15, "start", row.id());
    text(LEFT - 12, y + 15, "end", Target.times(ratio));
    rectangle(Math.min(x(1), x(ratio)), y + 5, Math.abs(x(ratio) - x(1)), 12, BAR, 1);
    rectangle(x(row.target().bound()) - 1.5, y + 2, 3, 18, MARK, 1);
  }

  private double x(double ratio) {
    return LEFT + (RIGHT - LEFT) * (log2(ratio) - lowest) / (highest - lowest);
  }

  private static double log2(double ratio) {
    return Math.log(ratio) / Math.log(2);
  }

  private void rectangle(double x, int y, double width, int height, String fill, double opacity) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\""
                + " opacity=\"%.1f\"/>\n",
            x,
            y,
            width,
            height,
            fill,
            opacity));
  }

  private void text(double x, int y, String anchor, String text) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s</text>\n",
            x,
            y,
            anchor,
            text));
  }
}
