package dev.jynx.tests.rig;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.jynx.tests.support.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs test classes where Gradle cannot, for {@code gradle/scripts/run_on_rig.py}. */
public final class RigRunner {
  private RigRunner() {}

  /** Takes the folder of journals, and then the names of classes. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    Launcher launcher = LauncherFactory.create();
    for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      Class<?> tests = Class.forName(name, false, RigRunner.class.getClassLoader());
      Journal journal = new Journal(Path.of(arguments[0]), tests);
      launcher.execute(request(tests, journal.endedMethods()), journal);
      journal.finish();
    }
    System.exit(0);
  }

  private static LauncherDiscoveryRequest request(Class<?> tests, Set<String> ended) {
    var request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(selectClass(tests))
            // @Timeout cannot be stretched. The script ends a JVM that stays silent.
            .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled");
    if (Journal.isSuite(tests)) {
      // Filtering a JUnit 3 suite takes minutes.
      String engine = ended.isEmpty() && !Mode.IS_ISOLATED ? "junit-vintage" : "junit-jupiter";
      return request.filters(EngineFilter.includeEngines(engine)).build();
    }
    PostDiscoveryFilter notEnded =
        test ->
            FilterResult.includedIf(
                !(test.getSource().orElse(null) instanceof MethodSource method
                    && ended.contains(method.getMethodName())));
    if (Mode.IS_ISOLATED) {
      request.filters(TagFilter.includeTags(Mode.BOTH), TagFilter.excludeTags("in-process"));
    }
    return request.filters(TagFilter.excludeTags("long"), notEnded).build();
  }
}
