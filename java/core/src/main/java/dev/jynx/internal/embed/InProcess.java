package dev.jynx.internal.embed;

import dev.jynx.PythonStartException;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.gc.Housekeeping;
import dev.jynx.internal.start.MainThread;
import dev.jynx.internal.start.NativeRuntime;
import dev.jynx.internal.start.PythonInstall;
import dev.jynx.internal.upcall.Questions;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Remote;
import dev.jynx.internal.wire.Transport;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Starts the process's one CPython, and is the way to it through JNI. */
public final class InProcess implements Transport {
  public static final Interpreter INTERPRETER = new Interpreter(new InProcess());

  /** Where a value that was built in Java lives, and where the registry is changed. */
  public static final Namespace COMMON = INTERPRETER.common;

  private static final Object STARTING = new Object();

  private static volatile int host = -1;

  /** A program that never calls Java from Python loads none of this. */
  private static final class Answering {
    static final Questions QUESTIONS = new Questions(INTERPRETER);
  }

  private InProcess() {}

  /** Starts CPython unless it runs. */
  public static void start(@Nullable Path executable) {
    if (host >= 0 && executable == null) {
      return;
    }
    synchronized (STARTING) {
      PythonInstall install = NativeRuntime.load(executable, Natives.class);
      if (host < 0) {
        StackSize.apply();
        String failure =
            Natives.start(
                install.executable().toString(),
                MainThread.isCurrent(),
                NativeRuntime.bytecodeFolder());
        if (failure != null) {
          throw cannotInitialise(install, failure);
        }
        restoreGuardPages();
        join();
      }
    }
  }

  /** Makes this copy of Jynx known to a core whose interpreter is running. */
  static void join() {
    boolean isPermanent = InProcess.class.getClassLoader() == ClassLoader.getSystemClassLoader();
    host = Natives.addHost(InProcess.class, isPermanent);
    new Housekeeping(INTERPRETER).run();
  }

  /**
   * Making the stacks executable takes away their guard pages. The JVM puts them back when it loads
   * such a library itself, even one that the process has already.
   */
  @SuppressWarnings("restricted")
  static void restoreGuardPages() {
    String library = Natives.executableStackLibrary();
    if (library != null) {
      try {
        System.load(library);
      } catch (UnsatisfiedLinkError loadedByAnotherClassLoader) {
        // The JVM has seen it, which is all that is needed.
      }
    }
  }

  public static boolean isRunning() {
    return host >= 0;
  }

  /** A value built in Java may be the first to ask. */
  @Override
  public int host() {
    start(null);
    return host;
  }

  @Override
  public long cross(Frame frame, long code, int operands, int keywords, int start, int end) {
    long outcome =
        Natives.call(
            frame.context, code, (long) operands << 32 | keywords, (long) start << 32 | end);
    // Python waits on its own stack, so nothing may leave this loop but the core's last word.
    while ((int) outcome < 0) {
      long word = 0;
      boolean threw = false;
      try {
        word = Answering.QUESTIONS.answer(frame, outcome);
      } catch (Throwable noStackOrHeapLeft) {
        threw = true;
      }
      outcome = Natives.answer(word, threw);
    }
    return outcome;
  }

  /** Called by the core where it cannot return a question, and to learn a thread's context. */
  static long upcall(long question) {
    return Answering.QUESTIONS.answerCall(question);
  }

  @Override
  public long openContext(boolean isVirtualThread) {
    return Natives.openContext(host(), isVirtualThread);
  }

  @Override
  public void closeContext(Frame frame) {
    Natives.closeContext(frame.ownContext);
  }

  @Override
  public @Nullable Remote remote() {
    return null;
  }

  @Override
  public int runningCall(Frame frame) {
    return Natives.runningCall(frame.ownContext);
  }

  @Override
  public void interrupt(Frame frame, int call) {
    Natives.interrupt(frame.ownContext, call);
  }

  @Override
  public void orphanLocals(long locals) {
    Natives.orphanLocals(locals);
  }

  @Override
  public boolean hasOrphans() {
    return Natives.hasOrphans();
  }

  @Override
  public boolean isFreeThreaded() {
    return Natives.isFreeThreaded();
  }

  private static PythonStartException cannotInitialise(PythonInstall install, String failure) {
    return new PythonStartException(
        install
            + " could not initialise: "
            + failure
            + ". Check that it runs by itself with this process's PYTHONHOME and PYTHONPATH, then"
            + " start a new JVM.");
  }
}
