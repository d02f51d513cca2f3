package dev.jynx.demo;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Summarises Java rows with pandas, fits a trend with NumPy, and prints the results from Java. */
public final class SalesReport {
  private static final List<Map<String, Object>> SALES =
      List.of(
          sale(1, "Lisbon", 12, 9.5),
          sale(1, "Oslo", 4, 14.0),
          sale(2, "Lisbon", 14, 9.5),
          sale(2, "Kyoto", 6, 11.5),
          sale(3, "Oslo", 9, 14.0),
          sale(3, "Kyoto", 10, 11.5),
          sale(4, "Lisbon", 16, 10.0),
          sale(4, "Oslo", 8, 14.5));

  private SalesReport() {}

  public static void main(String[] args) {
    try (Python py = Python.start()) {
      // The rows arrive as a real list of real dicts, so pandas takes them as they are.
      PyObject sales = py.importModule("pandas").invoke("DataFrame", SALES);
      sales.setItem("revenue", sales.getItem("units").invoke("mul", sales.getItem("price")));

      System.out.println("Revenue by city, from pandas:");
      PyObject ranked = revenueBy("city", sales).invoke("sort_values", Py.kw("ascending", false));
      Map<?, ?> byCity = ranked.invoke("to_dict").as(Map.class);
      for (Map.Entry<?, ?> city : byCity.entrySet()) {
        System.out.printf(Locale.ROOT, "  %-8s %7.2f%n", city.getKey(), (Double) city.getValue());
      }

      PyObject np = py.importModule("numpy");
      PyObject monthly = revenueBy("month", sales);
      PyObject line = np.invoke("polyfit", monthly.getAttr("index"), monthly, Py.kw("deg", 1));
      double[] slopeAndIntercept = line.invoke("tolist").as(double[].class);
      double forecast = np.invoke("polyval", line, 5).asDouble();

      System.out.println("Trend, from NumPy:");
      System.out.printf(Locale.ROOT, "  revenue grows by %.2f a month%n", slopeAndIntercept[0]);
      System.out.printf(Locale.ROOT, "  month 5 should bring %.2f%n", forecast);
    }
  }

  private static PyObject revenueBy(String column, PyObject sales) {
    return sales.invoke("groupby", column).getItem("revenue").invoke("sum");
  }

  private static Map<String, Object> sale(int month, String city, int units, double price) {
    return Map.of("month", month, "city", city, "units", units, "price", price);
  }
}
