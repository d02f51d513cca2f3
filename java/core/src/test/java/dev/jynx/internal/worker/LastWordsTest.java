package dev.jynx.internal.worker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.internal.PythonFrames;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The reports are in the forms that CPython's faulthandler prints. */
class LastWordsTest {
  private static final String THREADS =
      """
      Thread 0x00007f01 [pool-1] (most recent call first):
        File "C:\\a b\\x.py", line 7 in wait

      Current thread 0xffff800000000002 (most recent call first):
        Garbage-collecting
        File "<string>", line ??? in inner
        File "m.py", line 2 in <module>

      Extension modules: numpy._core (total: 1)
      """;

  @Test
  void theLastReportGivesEachThreadsStack() {
    LastWords words =
        new LastWords("Fatal Python error: old\nnoise\nFatal Python error: Aborted\n\n" + THREADS);
    assertEquals(List.of(PythonFrames.of("wait", "C:\\a b\\x.py", 7)), words.stackOf(0x7f01));
    assertEquals(
        List.of(PythonFrames.of("inner", "<string>", 0), PythonFrames.of("<module>", "m.py", 2)),
        words.culprit(0x7f01));
    assertEquals(words.stackOf(0xffff800000000002L), words.stackIn("inner"));
    assertEquals("Fatal Python error: old\nnoise", words.text(false));
    assertTrue(words.text(true).endsWith("noise\nFatal Python error: Aborted"));
  }

  @Test
  void aWindowsReportWithNoCurrentThreadGivesTheCallersStack() {
    String report =
        "Windows fatal exception: access violation\n" + THREADS.replace("Current t", "T");
    assertEquals(
        "wait", new LastWords(report.replace("\n", "\r\n")).culprit(0x7f01).get(0).getMethodName());
  }

  @Test
  void outputWithNoReportHasNoStackAndOnlyItsEndIsKept() {
    LastWords words = new LastWords("x".repeat(5000) + THREADS + "end\n");
    assertEquals(List.of(), words.culprit(0x7f01));
    assertEquals(2000, words.text(true).length());
    assertTrue(words.text(true).endsWith("end"));
  }
}
