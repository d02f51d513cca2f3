package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.TestEnvironment;
import java.io.StringWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Mode.BOTH)
class JacksonExampleTest {
  @Test
  void theExampleDrivesJackson() {
    StringWriter printed = new StringWriter();
    try (Python py = Mode.builder().stdout(printed).start()) {
      py.exec(TestEnvironment.root().resolve("examples/jackson/orders.py"));
    }
    assertEquals(
        """
        {"due":"14 March","totals":{"cake":13.0,"tea":9.0}}
        {'item': 'tea', 'price': 4.5, 'count': 2}
        Bad JSON on line 2
        """,
        printed.toString());
  }
}
