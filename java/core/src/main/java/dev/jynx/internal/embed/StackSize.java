package dev.jynx.internal.embed;

import dev.jynx.PythonStartException;
import dev.jynx.internal.wire.Natives;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The property that sizes the stack on which Python runs for each Java thread. */
public final class StackSize {
  private static final String PROPERTY = "jynx.stack.size";
  private static final long MAX_BYTES = 16L << 30;

  private StackSize() {}

  static void apply() {
    Long bytes = chosen();
    if (bytes != null) {
      Natives.setStackBytes(bytes);
    }
  }

  /** Null if the property is not set. */
  public static @Nullable Long chosen() {
    String setting = System.getProperty(PROPERTY, "");
    return setting.isEmpty() ? null : parse(setting);
  }

  /** Gives 0 for {@code off}. */
  private static long parse(String setting) {
    String text = setting.strip().toLowerCase(Locale.ROOT);
    if (text.equals("off")) {
      return 0;
    } else if (text.matches("[1-9][0-9]{0,4}[mg]")) {
      long count = Long.parseLong(text, 0, text.length() - 1, 10);
      long bytes = count << (text.endsWith("m") ? 20 : 30);
      if (bytes <= MAX_BYTES) {
        return bytes;
      }
    }
    throw new PythonStartException(
        PROPERTY + " is \"" + setting + "\". Give a size up to 16g, such as 32m, or off.");
  }
}
