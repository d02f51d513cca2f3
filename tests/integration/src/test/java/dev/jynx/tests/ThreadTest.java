package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThreadTest extends PythonTestBase {
  @Test
  void eightThreadsInOneSleepingFunctionEachGetTheirOwnAnswer() throws Exception {
    assertEquals("[0, 1, 4, 9, 16, 25, 36, 49]", ChildJvm.of(EightThreads.class).output());
  }

  @Test
  void threadsThatShareObjectsLoseNoUpdateAndGetTheirOwnExceptions() throws Exception {
    py.exec("log = []\ndef fail(text): raise ValueError(text)");
    PyObject log = py.get("log");
    PyObject fail = py.get("fail");
    Threads.inParallel(
        8,
        index -> {
          for (int i = index * 500; i < (index + 1) * 500; i++) {
            String text = Integer.toString(i);
            log.invoke("append", i);
            assertEquals(
                "ValueError: " + text,
                assertThrows(PyException.class, () -> fail.call(text)).getMessage());
          }
          return null;
        });
    assertPython("sorted(log) == list(range(4000))");
  }

  @Test
  void aJavaThreadKeepsItsOwnPythonThreadStateBetweenCalls() throws Exception {
    py.exec("import threading; local = threading.local(); local.owner = 'main'");
    String seen =
        Threads.onNewThread(
            Threads.DEFAULT_STACK,
            () -> {
              py.exec("local.owner = getattr(local, 'owner', 'nobody') + ', then worker'");
              return py.eval("local.owner").asString();
            });
    assertEquals("nobody, then worker", seen);
    assertEquals("main", py.eval("local.owner").asString());
  }

  @Test
  void aHandleOutlivesTheThreadThatMadeIt() throws Exception {
    PyObject list = Threads.onNewThread(Threads.DEFAULT_STACK, () -> py.eval("[1, 2]"));
    assertEquals(2, list.invoke("pop").asLong());
  }

  @Test
  void pythonThreadsRunWhileJavaIsNotCalling(@TempDir Path directory) throws Exception {
    Path flag = directory.resolve("flag");
    py.set("flag", flag.toString());
    py.exec("import pathlib, threading; threading.Timer(0.05, pathlib.Path(flag).touch).start()");
    for (int attempt = 0; attempt < 1000 && !Files.exists(flag); attempt++) {
      Thread.sleep(10);
    }
    assertTrue(Files.exists(flag));
  }

  @Test
  void closingAHandleDuringItsCallLetsTheCallComplete() throws Exception {
    assertEquals("[completed, closed]", ChildJvm.of(CloseDuringCall.class).output());
  }

  @Test
  void pythonHasRoomOnOrdinaryAndSmallJavaStacks() throws Exception {
    assertEquals(
        List.of("inverted, RecursionError", "inverted, RecursionError"),
        ChildJvm.of(DeepStack.class).output().lines().toList());
  }

  static final class EightThreads {
    public static void main(String[] arguments) throws Exception {
      try (Python py = Mode.start()) {
        // The barrier opens only if all eight are inside the function at once.
        py.exec(
            """
            import threading, time
            together = threading.Barrier(8)
            def square(x):
                together.wait(30)
                time.sleep(0.05)
                return x * x
            """);
        PyObject square = py.get("square");
        System.out.println(Threads.inParallel(8, index -> square.call(index).asLong()));
      }
    }
  }

  static final class CloseDuringCall {
    public static void main(String[] arguments) throws Exception {
      try (Python py = Mode.start()) {
        py.exec("import threading; meet = threading.Barrier(2).wait");
        PyObject function = py.eval("lambda: (meet(), meet(), 'completed')[2]");
        System.out.println(
            Threads.inParallel(
                2,
                index -> {
                  if (index == 0) {
                    return function.call().asString();
                  }
                  py.exec("meet()");
                  function.close();
                  py.exec("meet()");
                  return "closed";
                }));
      }
    }
  }

  /** Both jobs overflow a stack of 1 MB in plain CPython. */
  static final class DeepStack {
    public static void main(String[] arguments) throws Exception {
      try (Python py = Mode.start()) {
        py.exec(
            """
            import numpy as np
            def invert():
                matrix = np.random.default_rng(1).random((1500, 1500)) + 1500 * np.eye(1500)
                identity = matrix @ np.linalg.inv(matrix)
                return "inverted" if np.allclose(identity, np.eye(1500)) else "wrong"
            def recurse(x):
                return sorted([x], key=recurse)
            """);
        for (long stackSize : new long[] {Threads.DEFAULT_STACK, Threads.SMALL_STACK}) {
          System.out.println(Threads.onNewThread(stackSize, () -> runBoth(py)));
        }
      }
    }

    private static String runBoth(Python py) {
      String inverted = py.eval("invert()").asString();
      try {
        return inverted + ", " + py.eval("recurse(0)");
      } catch (PyException e) {
        return inverted + ", " + e.typeName();
      }
    }
  }
}
