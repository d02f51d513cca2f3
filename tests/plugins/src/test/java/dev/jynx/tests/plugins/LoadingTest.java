package dev.jynx.tests.plugins;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.example.types.ExampleTypes;
import com.example.types.Fraction;
import com.example.types.PyDeque;
import dev.jynx.PluginException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import dev.jynx.tests.support.Threads;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When and where a plugin is loaded, each in a new JVM. */
class LoadingTest {
  @TempDir Path directory;

  @Test
  void threadsLoadItWhileOthersUseItsTypesAndEachThenSeesTheNewEntries() throws Exception {
    ChildJvm jvm = ChildJvm.of(Late.class).jar(TestEnvironment.jar(), Libraries.exampleJar());
    String loaded = "Fraction PyDeque 1/2 " + Late.class.getName() + "$Pair";
    assertEquals(
        List.of(
            "PyObject PyObject Fraction[numerator=1, denominator=2] "
                + Late.class.getName()
                + "$Pair",
            loaded),
        jvm.property("jynx.cache.path", directory).output().lines().toList());
  }

  static final class Late {
    record Pair(Fraction part) {}

    public static void main(String[] arguments) throws Exception {
      try (Python py = Python.start()) {
        py.exec("from collections import deque; from fractions import Fraction");
        System.out.println(survey(py));
        List<String> seen =
            Threads.inParallel(
                6,
                index -> {
                  for (int i = 0; i < 20 * index; i++) {
                    py.eval("[Fraction(1), deque(), type('New', (deque,), {})()]")
                        .as(Object[].class);
                  }
                  ExampleTypes.load();
                  return survey(py);
                });
        seen.stream().distinct().forEach(System.out::println);
      }
    }

    /** Goes through each cache: from Python's type, from Java's class, and of a record's plan. */
    private static String survey(Python py) {
      return String.join(
          " ",
          py.eval("Fraction(1, 2)").toJava().getClass().getSimpleName(),
          py.eval("deque()").getClass().getSimpleName(),
          py.eval("str").call(Fraction.of(1, 2)).asString(),
          py.eval("{'part': Fraction(1, 2)}").as(Pair.class).getClass().getName());
    }
  }

  @Test
  void eachCopyOfJynxSeesPlainObjectsUntilItLoadsThePluginToo() throws Exception {
    String jynx = TestEnvironment.jar().toString();
    ChildJvm jvm = ChildJvm.of(Server.class, jynx, Libraries.exampleJar().toString());
    String plain = "PyObject 3 PyObject 1/2 PyObject";
    String loaded = "PyDeque 3 Fraction Fraction[numerator=1, denominator=2] ArrayDeque";
    assertEquals(List.of(loaded, plain, loaded, loaded), jvm.output().lines().toList());
  }

  static final class Server {
    public static void main(String[] jars) throws Exception {
      Function<Boolean, String> first = deploy(jars);
      Function<Boolean, String> second = deploy(jars);
      System.out.println(first.apply(true));
      System.out.println(second.apply(false));
      System.out.println(second.apply(true));
      System.out.println(first.apply(false));
    }

    @SuppressWarnings("unchecked") // It is an Application of another loader's.
    private static Function<Boolean, String> deploy(String[] jars) throws Exception {
      URL[] path = {
        Server.class.getProtectionDomain().getCodeSource().getLocation(),
        Path.of(jars[0]).toUri().toURL(),
        Path.of(jars[1]).toUri().toURL()
      };
      ClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
      Class<?> application = loader.loadClass(Application.class.getName());
      return (Function<Boolean, String>) application.getConstructor().newInstance();
    }
  }

  public static final class Application implements Function<Boolean, String> {
    public Application() {}

    @Override
    public String apply(Boolean load) {
      if (load) {
        ExampleTypes.load();
      }
      try (Python py = Python.start()) {
        py.exec("from collections import deque; from fractions import Fraction");
        PyObject queue = py.eval("deque('abc')");
        long size = queue instanceof PyDeque peer ? peer.size() : queue.len();
        List<Object> holder = new ArrayList<>();
        py.eval("lambda holder: holder.append(deque())").call(holder);
        Object half = py.eval("Fraction(1, 2)").toJava();
        return "%s %d %s %s %s"
            .formatted(
                queue.getClass().getSimpleName(),
                size,
                half.getClass().getSimpleName(),
                half,
                holder.get(0).getClass().getSimpleName());
      }
    }
  }

  @Test
  void theLoggerReportsEachPluginThatIsLoadedOrRefused() throws Exception {
    Path refused = Libraries.fixture("missing_class");
    ChildJvm jvm =
        ChildJvm.of(Logged.class, refused.toString())
            .jar(TestEnvironment.jar(), Libraries.exampleJar());
    assertContains(
        jvm.property("jynx.cache.path", directory).output(),
        "Loaded the plugin " + directory,
        "random.Random, fractions.Fraction",
        "Cannot load the plugin " + refused,
        "com.example.Absent");
  }

  static final class Logged {
    private static final Logger LOGGER = Logger.getLogger("dev.jynx");

    public static void main(String[] refused) throws Exception {
      List<String> lines = new CopyOnWriteArrayList<>();
      LOGGER.setLevel(Level.FINE);
      LOGGER.setFilter(
          event -> event.getMessage().contains("plugin") && lines.add(event.getMessage()));
      ExampleTypes.load();
      try {
        TypeMap.loadPlugin(Path.of(refused[0]));
      } catch (PluginException expected) {
        Eventually.holds("both are logged", () -> lines.size() == 2);
      }
      lines.forEach(System.out::println);
    }
  }

  @Test
  void aPlainStartLoadsNoClassForPlugins() throws Exception {
    String classes = ChildJvm.executing("1 + 1").options("-Xlog:class+load").output();
    assertContains(classes, "dev.jynx.Python ");
    assertFalse(classes.contains("dev.jynx.Plugin"));
    assertFalse(classes.contains("dev.jynx.internal.extend."));
  }

  private Subprocess types(Path library) throws Exception {
    Path java = Subprocess.jdk("java");
    String classes = TestEnvironment.jar() + File.pathSeparator + Libraries.exampleJar();
    return Subprocess.in(directory, java, "-cp", classes, "dev.jynx.cli.Main", "types", library)
        .env("JYNX_PYTHON", TestEnvironment.python());
  }

  @Test
  void theTypesCommandListsAPluginsEntriesOrSaysWhyNot() throws Exception {
    Path library = Libraries.copyOfTheExample(directory).getFileName();
    assertContains(
        types(library).output().replaceAll(" +", " "),
        " random.Random com.example.types.PyRandom wrapped com.example.types.PyRandomCPeer\n",
        " example_types.Gauge com.example.types.Gauge partly mirrored 16");

    ChildJvm.Result refused = types(Libraries.fixture("newer")).run();
    assertEquals(1, refused.exitCode());
    assertContains(refused.err(), "jynx: Cannot load the plugin", "version 3");
  }
}
