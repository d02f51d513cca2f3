package dev.jynx.internal.refs;

import dev.jynx.internal.OwnCode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A report of where handles were made, for finding the code that keeps them. */
public final class HandleOrigins {
  static final boolean TRACKED = Boolean.getBoolean("jynx.trackHandles");

  private static final int FRAMES_SHOWN = 8;

  private HandleOrigins() {}

  public static String describe(List<Handle> handles) {
    if (!TRACKED) {
      throw new IllegalStateException("Start the JVM with -Djynx.trackHandles=true.");
    }
    Map<String, Long> counts =
        handles.stream()
            .collect(Collectors.groupingBy(HandleOrigins::placeOf, Collectors.counting()));
    return counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .map(place -> place.getValue() + " made\n" + place.getKey())
        .collect(Collectors.joining());
  }

  private static String placeOf(Handle handle) {
    return Arrays.stream(Objects.requireNonNull(handle.origin).getStackTrace())
        .dropWhile(OwnCode::includes)
        .limit(FRAMES_SHOWN)
        .map(frame -> "\tat " + frame + "\n")
        .collect(Collectors.joining());
  }
}
