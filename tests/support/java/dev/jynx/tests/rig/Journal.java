package dev.jynx.tests.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Writes down what happens to one class's tests as it happens, so that a crash loses nothing.
 *
 * <p>A line is an event, a method and a remark, with tabs between. A method is {@code started}, has
 * {@code passed}, {@code failed} or {@code skipped} for each of its tests, and is {@code ended}.
 * The class is {@code opened} and {@code finished}. Stack traces go to a file of their own.
 */
final class Journal implements TestExecutionListener {
  private static final String NO_METHOD = "(class)";

  private final Path events;
  private final Path traces;
  private final boolean isSuite;
  private TestPlan plan;

  Journal(Path folder, Class<?> tests) {
    events = folder.resolve(tests.getName() + ".tsv");
    traces = folder.resolve(tests.getName() + ".log");
    isSuite = isSuite(tests);
    write("opened", NO_METHOD, "");
  }

  /** Whether it is a JUnit 3 suite, whose generated tests all count as the method's. */
  static boolean isSuite(Class<?> tests) {
    return Arrays.stream(tests.getMethods()).anyMatch(method -> method.getName().equals("suite"));
  }

  /** The methods that an earlier JVM has run, or that the rig skips. */
  Set<String> endedMethods() throws IOException {
    return Files.readAllLines(events).stream()
        .map(line -> line.split("\t", -1))
        .filter(fields -> fields[0].equals("ended"))
        .map(fields -> fields[1])
        .collect(Collectors.toSet());
  }

  void finish() {
    write("finished", NO_METHOD, "");
  }

  @Override
  public void testPlanExecutionStarted(TestPlan started) {
    plan = started;
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (isMethod(test)) {
      write("started", method(test), "");
    }
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    if (test.isTest() || isMethod(test)) {
      write("skipped", method(test), reason);
      end(test);
    } else {
      plan.getChildren(test).forEach(child -> executionSkipped(child, reason));
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Throwable cause = result.getThrowable().orElse(null);
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      write("failed", method(test), String.valueOf(cause));
      StringWriter trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      append(traces, "== " + method(test) + ": " + test.getDisplayName() + "\n" + trace);
    } else if (cause != null) {
      write("skipped", method(test), String.valueOf(cause.getMessage()));
    } else if (test.isTest()) {
      write("passed", method(test), "");
    }
    end(test);
  }

  private void end(TestIdentifier test) {
    if (isMethod(test)) {
      write("ended", method(test), "");
    }
  }

  private boolean isMethod(TestIdentifier test) {
    return !method(test).equals(plan.getParent(test).map(this::method).orElse(NO_METHOD));
  }

  /** The method that a test belongs to: its own, or the one that generates it. */
  private String method(TestIdentifier test) {
    if (plan.getParent(test).isEmpty()) {
      return NO_METHOD;
    }
    String outer = isSuite ? "suite" : method(plan.getParent(test).orElseThrow());
    return outer.equals(NO_METHOD) && test.getSource().orElse(null) instanceof MethodSource own
        ? own.getMethodName()
        : outer;
  }

  private void write(String event, String method, String remark) {
    append(events, event + "\t" + method + "\t" + remark.replaceAll("[\\h\\v]+", " ") + "\n");
  }

  /** Not through a channel, which an interrupt that a test has left behind would close. */
  private static void append(Path file, String text) {
    try (var out = new FileOutputStream(file.toFile(), true)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
