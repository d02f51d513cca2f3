package dev.jynx;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A type plugin was refused, and none of its entries was registered. */
public final class PluginException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  /** Creates the exception for the plugin of this path or name. */
  public PluginException(Object plugin, @Nullable String reason, @Nullable Throwable cause) {
    super("Cannot load the plugin " + plugin + ": " + reason, cause);
  }
}
