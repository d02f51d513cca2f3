package dev.jynx;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A value cannot cross between Java and Python exactly, so it did not cross. */
public final class ConversionException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  private static final int MAX_PATH = 200;

  /** What is wrong with the value. */
  private final String problem;

  /** Where the value is inside the one being converted, such as {@code [3].price}. */
  private String path = "";

  /** What Python raises if it asked for the conversion, or null for {@code ConversionError}. */
  @Nullable String pythonType;

  /** Creates the exception, as a converter or a codec does to refuse a value. */
  public ConversionException(String problem) {
    this(problem, null);
  }

  /** Creates the exception with the failure that led to it. */
  public ConversionException(String problem, @Nullable Throwable cause) {
    super(problem, cause);
    this.problem = problem;
  }

  /** Records that the value is at this step inside another. */
  ConversionException inside(String step) {
    path = step + path;
    return this;
  }

  @Override
  public String getMessage() {
    String shown =
        path.length() <= MAX_PATH
            ? path
            : path.substring(0, MAX_PATH / 2)
                + " ... "
                + path.substring(path.length() - MAX_PATH / 2);
    return path.isEmpty() ? problem : "At " + shown + ": " + problem;
  }
}
