package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.Mode;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Java code that a Python thread calls finds the namespace's classes through its thread. */
public class ContextLoaderTest {
  private static final String SET_UP =
      """
      from concurrent.futures import ThreadPoolExecutor
      from java.lang import Runnable, Thread
      from java.util import ServiceLoader
      def loader(): return Thread.currentThread().getContextClassLoader()
      """;

  /** Listed only in the namespace's own loader. */
  public static final class Service implements Runnable {
    @Override
    public void run() {}
  }

  private static Python startWith(ClassLoader loader) {
    Python py = Mode.builder().classLoader(loader).start();
    py.exec(SET_UP);
    return py;
  }

  private static URLClassLoader newLoader(URL... urls) {
    return new URLClassLoader(urls, ContextLoaderTest.class.getClassLoader());
  }

  @Test
  void serviceLoaderFindsTheNamespacesServices(@TempDir Path folder) throws Exception {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve("java.lang.Runnable"), Service.class.getName());
    try (URLClassLoader loader = newLoader(folder.toUri().toURL());
        Python py = startWith(loader)) {
      String count = "lambda: ServiceLoader.load(Runnable.class_).stream().count()";

      assertEquals(1, py.eval("ThreadPoolExecutor().submit(" + count + ").result()").asLong());
    }
  }

  @Test
  void aSharedThreadHasTheLoaderOfEachNamespaceInTurnAndKeepsNone() throws Exception {
    try (URLClassLoader first = newLoader();
        URLClassLoader second = newLoader();
        Python one = startWith(first);
        Python two = startWith(second)) {
      PyObject pool = one.eval("ThreadPoolExecutor(1)");

      assertSame(first, resultOn(pool, one.get("loader")));
      assertSame(second, resultOn(pool, two.get("loader")));
      Thread thread = (Thread) resultOn(pool, two.eval("lambda: Thread.currentThread()"));
      assertNotSame(second, thread.getContextClassLoader());
      pool.invoke("shutdown");
    }
  }

  @Test
  void aLoaderThatTheThreadSetsItselfStays() throws Exception {
    try (URLClassLoader own = newLoader();
        URLClassLoader chosen = newLoader();
        Python py = startWith(own)) {
      py.set("chosen", chosen);
      PyObject choose =
          py.eval("lambda: Thread.currentThread().setContextClassLoader(chosen) or loader()");

      assertSame(chosen, resultOn(py.eval("ThreadPoolExecutor(1)"), choose));
    }
  }

  private static Object resultOn(PyObject pool, PyObject function) {
    return pool.invoke("submit", function).invoke("result").toJava();
  }
}
