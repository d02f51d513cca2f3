package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Python;
import dev.jynx.internal.wire.Natives;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What the native methods do when they fail, and what they report. */
@InProcessOnly("it calls the core's native methods")
class NativeLayerTest extends PythonTestBase {
  @Test
  @SuppressWarnings("NullAway")
  void aNullArgumentThrows() {
    assertThrows(NullPointerException.class, () -> Natives.monitor(null, true));
    assertThrows(NullPointerException.class, () -> Natives.addressOf(null));
  }

  @Test
  void javasOwnExceptionPassesUnchanged() {
    assertThrows(IllegalMonitorStateException.class, () -> Natives.monitor(new Object(), false));
  }

  @Test
  void aPanicThrowsAndTheCoreGoesOn() throws Exception {
    assertContains(ChildJvm.of(Panicking.class).output(), "Jynx panicked", "then 2");
  }

  @Test
  void aFullStackOrHeapIsTheJvmsOwnError() throws Exception {
    assertEquals("stack heap", ChildJvm.of(Exhausting.class).options("-Xmx32m").output());
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux limits a process's addresses")
  void aFallbackIsLogged() throws Exception {
    ChildJvm jvm = ChildJvm.of(OutputTest.Logging.class).options("-Xmx256m");
    jvm.withoutEnv("LC_ALL").withoutEnv("LC_CTYPE").env("LANG", "C");

    String events = jvm.under("prlimit", "--as=17179869184").output();

    assertContains(events, "so Python uses C.UTF-8", "so Python's stacks are smaller");
  }

  static final class Panicking {
    public static void main(String[] arguments) {
      Python py = Python.start();
      int noElement = 99;
      try {
        Natives.fillArray(new int[0], noElement, 0, 0, 0, 0, 0);
      } catch (IllegalStateException e) {
        System.out.println(e.getMessage() + ", then " + py.eval("1 + 1").asLong());
      }
    }
  }

  /** Asks for buffers until there is no room for one. */
  static final class Exhausting {
    public static void main(String[] arguments) {
      Python.start();
      ByteBuffer memory = ByteBuffer.allocateDirect(8);
      long address = Natives.addressOf(memory);
      try {
        recurse(address);
      } catch (StackOverflowError e) {
        System.out.print("stack ");
      }
      try {
        fill(address);
      } catch (OutOfMemoryError e) {
        System.out.print("heap");
      }
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void recurse(long address) {
      Natives.viewMemory(address, 0);
      recurse(address);
    }

    private static void fill(long address) {
      ByteBuffer[] views = new ByteBuffer[1 << 20];
      for (int i = 0; i < views.length; i++) {
        views[i] = Natives.viewMemory(address, 0);
      }
    }
  }
}
