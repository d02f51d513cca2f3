package dev.jynx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The compiler copies {@link TmeIndex}'s numbers into a user's classes, so none may ever change.
 */
class TmeIndexTest {
  private static final String RECORD = "released-indexes.txt";

  private static List<String> lines(String resource) throws IOException {
    try (InputStream in = TmeIndexTest.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }

  private static List<String> constants() throws IllegalAccessException {
    List<String> constants = new ArrayList<>();
    for (Field field : TmeIndex.class.getFields()) {
      constants.add(field.getName() + " = " + field.getInt(null));
    }
    return constants;
  }

  @Test
  void everyReleasedConstantKeepsItsNumber() throws Exception {
    List<String> changed = new ArrayList<>(lines(RECORD));
    changed.removeIf(line -> !line.startsWith("TME_INDEX_"));
    changed.removeAll(constants());

    assertEquals(List.of(), changed, "Put a new entry at the end of the list in types/mod.rs.");
  }

  @Test
  void aNewVersionRecordsTheConstantsThatItAdds() throws Exception {
    String heading = "[" + lines("internal/start/version").get(0) + "]";
    List<String> added = constants();
    added.removeAll(lines(RECORD));
    added.add(0, heading);

    assertTrue(
        lines(RECORD).contains(heading), "Add to " + RECORD + ":\n" + String.join("\n", added));
  }

  /** This compiles only while they are constants. */
  @Test
  void sourceCanSwitchOnThem() {
    String name =
        switch (TypeMap.entries().get(7).index()) {
          case TmeIndex.TME_INDEX_LIST -> "list";
          default -> "another";
        };

    assertEquals(TypeMap.entries().get(7).typeName(), name);
  }
}
