package dev.jynx.internal.worker;

import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.embed.InProcess;
import dev.jynx.internal.wire.Frame;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The workers that are running. */
public final class Workers {
  private static final Set<Worker> RUNNING = ConcurrentHashMap.newKeySet();

  /** It is weak, so that a pooled thread keeps no class of Jynx's alive. */
  private static final ThreadLocal<WeakReference<Line>> LAST_USED = new ThreadLocal<>();

  private static volatile boolean hasAnyRun;

  private Workers() {}

  static void add(Worker worker) {
    hasAnyRun = true;
    RUNNING.add(worker);
  }

  static void remove(Worker worker) {
    RUNNING.remove(worker);
  }

  public static List<Worker> running() {
    return List.copyOf(RUNNING);
  }

  /** The JVM's own, whether it has started or not, and those of the workers. */
  public static List<Interpreter> allInterpreters() {
    List<Interpreter> all = new ArrayList<>(List.of(InProcess.INTERPRETER));
    for (Worker each : RUNNING) {
      all.add(each.interpreter);
    }
    return all;
  }

  static void remember(Line line) {
    if (LAST_USED.get() != line.weakly) {
      LAST_USED.set(line.weakly);
    }
    Frame own = InProcess.INTERPRETER.frames.recent();
    if (own != null) {
      own.isLastUsed = false;
    }
  }

  /**
   * Where a value that is built in Java runs its own operations: in the Python that this thread is
   * working with, or has last used. If there is none, that is the JVM's own.
   */
  public static Namespace home() {
    WeakReference<Line> last = hasAnyRun ? LAST_USED.get() : null;
    Line line = last == null ? null : last.get();
    if (line == null || line.worker.hasEnded()) {
      return InProcess.COMMON;
    }
    Frame own = InProcess.INTERPRETER.frames.recent();
    boolean usesOwn = own != null && (own.isLastUsed || own.depth > 0);
    return usesOwn && !line.isAnsweringHere() ? InProcess.COMMON : line.worker.interpreter.common;
  }
}
