package dev.jynx.tests.hosts;

import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.util.List;
import java.util.Objects;

/** What the build hands over for starting a host. */
final class Host {
  private Host() {}

  /** The start of a command for a JVM that uses the test Python. */
  static List<String> java() {
    return List.of(
        Subprocess.jdk("java").toString(),
        "-XX:TieredStopAtLevel=1",
        "--enable-native-access=ALL-UNNAMED",
        "-Djynx.python=" + TestEnvironment.python());
  }

  /** The jar or the class path that build.gradle gives this name. */
  static String path(String name) {
    return Objects.requireNonNull(System.getProperty("jynx.test." + name), name);
  }
}
