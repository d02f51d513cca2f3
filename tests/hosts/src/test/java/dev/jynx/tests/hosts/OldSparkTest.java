package dev.jynx.tests.hosts;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.tests.support.Subprocess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class OldSparkTest {
  @Test
  void spark3IsRefusedWithTheVersionsThatWork(@TempDir Path directory) throws Exception {
    assumeTrue(Runtime.version().feature() == 17, "Spark 3.5 runs on no later JDK.");
    List<String> refusals =
        Subprocess.in(
                directory,
                Host.java(),
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                List.of("-cp", Host.path("spark"), "dev.jynx.tests.hosts.OldSparkJob"))
            .env("SPARK_LOCAL_IP", "127.0.0.1")
            .output()
            .lines()
            .toList();

    assertEquals(3, refusals.size(), refusals::toString);
    for (String refusal : refusals) {
      assertContains(refusal, "UnsupportedOperationException", "Spark 3.5", "4.0 to 4.3");
    }
  }
}
