package dev.jynx.internal.worker;

import dev.jynx.internal.PythonFrames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The end of a worker's error output, which may end with the report of Python's {@code
 * faulthandler}.
 */
final class LastWords {
  private static final int QUOTED_CHARS = 2000;
  private static final Pattern REPORT =
      Pattern.compile("(?:Fatal Python error|Windows fatal exception): .*");
  private static final Pattern THREAD =
      Pattern.compile(
          "(Current thread|Thread|Stack) (?:0x(\\p{XDigit}{1,16}) )?.*\\(most recent call"
              + " first\\):");
  private static final Pattern FRAME =
      Pattern.compile("  File \"(.*)\", line (\\d{1,9}|\\?+) in (.*)");

  private final String printed;
  private final String headline;
  private final Map<Long, List<StackTraceElement>> stacks = new LinkedHashMap<>();
  private @Nullable List<StackTraceElement> current;

  LastWords(String output) {
    MatchResult report = REPORT.matcher(output).results().reduce((a, b) -> b).orElse(null);
    printed = report == null ? output : output.substring(0, report.start());
    headline = report == null ? "" : report.group();
    List<StackTraceElement> stack = new ArrayList<>();
    for (String line : output.substring(printed.length()).lines().toList()) {
      Matcher thread = THREAD.matcher(line);
      Matcher frame = FRAME.matcher(line);
      if (thread.matches()) {
        stack = new ArrayList<>();
        stacks.put(
            thread.group(2) == null ? 0 : Long.parseUnsignedLong(thread.group(2), 16), stack);
        current = thread.group(1).equals("Thread") ? current : stack;
      } else if (frame.matches()) {
        int number = frame.group(2).startsWith("?") ? 0 : Integer.parseInt(frame.group(2));
        stack.add(PythonFrames.of(frame.group(3), frame.group(1), number));
      }
    }
  }

  /** The end of what was printed before the report, and if asked for the report's first line. */
  String text(boolean withHeadline) {
    String all = (withHeadline ? printed + headline : printed).strip();
    return all.substring(Math.max(0, all.length() - QUOTED_CHARS));
  }

  /** The stack of the thread that has failed, else that of the thread with this identifier. */
  List<StackTraceElement> culprit(long thread) {
    return current != null ? current : stackOf(thread);
  }

  /** Empty if the report does not show that thread. */
  List<StackTraceElement> stackOf(long thread) {
    return stacks.getOrDefault(thread, List.of());
  }

  /** The stack of the first thread that is in this function of Jynx's own. */
  List<StackTraceElement> stackIn(String function) {
    return stacks.values().stream()
        .filter(stack -> stack.stream().anyMatch(it -> it.getMethodName().equals(function)))
        .findFirst()
        .orElse(List.of());
  }
}
