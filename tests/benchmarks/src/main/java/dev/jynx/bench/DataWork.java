package dev.jynx.bench;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** The rows on everyday data, each beside the form that it should be as fast as. */
enum DataWork implements SoloWork {
  /** So many go to a data frame of pandas, and come back. */
  BEANS,
  RECORDS,
  /** Python reads so many bytes, a megabyte at a time. */
  INPUT_STREAM,
  BYTES_IO,
  /** So many floats become a {@code float[]}. */
  DLPACK,
  FLOAT_NDARRAY;

  record Line(int id, String region, double amount) {}

  static final class Sale {
    private int id;
    private String region = "";
    private double amount;

    public int getId() {
      return id;
    }

    public void setId(int id) {
      this.id = id;
    }

    public String getRegion() {
      return region;
    }

    public void setRegion(String region) {
      this.region = region;
    }

    public double getAmount() {
      return amount;
    }

    public void setAmount(double amount) {
      this.amount = amount;
    }
  }

  private static Sale sale(int id) {
    Sale sale = new Sale();
    sale.setId(id);
    sale.setRegion("region " + id % 10);
    sale.setAmount(LAST);
    return sale;
  }

  @Override
  public DoubleSupplier prepare(Python py, int count) {
    PyObject data = py.importModule("data");
    return switch (this) {
      case BEANS -> {
        List<Sale> sales = IntStream.range(0, count).mapToObj(DataWork::sale).toList();
        yield () -> data.invoke("frame", Py.copy(sales)).as(Sale[].class)[count - 1].getAmount();
      }
      case RECORDS -> {
        List<Line> lines =
            IntStream.range(0, count)
                .mapToObj(id -> new Line(id, "region " + id % 10, LAST))
                .toList();
        yield () -> data.invoke("frame", Py.copy(lines)).as(Line[].class)[count - 1].amount();
      }
      case INPUT_STREAM -> {
        byte[] bytes = new byte[count];
        Arrays.fill(bytes, (byte) 1);
        yield () -> LAST * data.invoke("read", new ByteArrayInputStream(bytes)).asLong() / count;
      }
      case BYTES_IO -> {
        PyObject read = data.invoke("reader_of_bytes", count);
        yield () -> LAST * read.call().asLong() / count;
      }
      case DLPACK, FLOAT_NDARRAY -> {
        PyObject numbers = data.invoke("floats", count, LAST, this == DLPACK);
        yield () -> numbers.as(float[].class)[count - 1];
      }
    };
  }
}
