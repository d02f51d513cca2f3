package dev.jynx;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The core's entry points, and its ways back into Java. */
final class Natives {
  /**
   * In place of a reply's end: the core took the request, and the high half says why that is all.
   */
  static final int UNANSWERED = 0;

  private Natives() {}

  /** Starts CPython unless it runs. Returns null, or why it did not start. */
  static native @Nullable String start(String executable, boolean isMainThread);

  /** The path of a loaded library that has made the threads' stacks executable, or null. */
  static native @Nullable String executableStackLibrary();

  /** Makes this class loader's copy of Jynx known to the core, and returns its number. */
  static native int addHost();

  static native long openContext(int host, boolean isVirtualThread);

  static native void closeContext(long context);

  static native ByteBuffer view(long context);

  /** Makes room above {@code top}, and returns how often the frame has moved. */
  static native int grow(long context, int top, int extra);

  /** Gives back the memory of large messages, and returns how often the frame has moved. */
  static native int trim(long context);

  /**
   * Runs the request at {@code start..end}, and serves Python's calls into Java meanwhile. Returns
   * how often the frame has moved in the high half, and the reply's end in the low.
   */
  static long cross(Frame frame, long code, int operands, int keywords, int start, int end) {
    long outcome =
        call(frame.context, code, (long) operands << 32 | keywords, (long) start << 32 | end);
    // Python waits on its own stack, so nothing may leave this loop but the core's last word.
    while ((int) outcome < 0) {
      long word = 0;
      boolean threw = false;
      try {
        word = Questions.answer(frame, outcome);
      } catch (Throwable noStackOrHeapLeft) {
        threw = true;
      }
      outcome = answer(word, threw);
    }
    return outcome;
  }

  private static native long call(long context, long code, long counts, long span);

  private static native long answer(long word, boolean threw);

  /** Throws the exception for one of the reasons in {@link Unanswered}. */
  static native void throwUnanswered(int reason);

  /** Chooses the size of the stacks that Python runs on, or none, unless CPython has started. */
  static native void setStackBytes(long bytes);

  /** Takes back what an ended virtual thread had in Python. */
  static native void orphanLocals(long address);

  /** Runs the action above a native frame, which keeps a virtual thread on its carrier. */
  static native void runPinned(Runnable action);

  static native void copyArray(Object primitives, long address, long bytes);

  /** Converts items, each {@code stride} bytes after the last. Returns a misfit's index, or -1. */
  static native int fillArray(
      Object primitives, int element, int count, long first, long stride, int format);

  static native String showItem(long address, int format);

  /** Runs the core's job of bringing an array and its copy into step. */
  static native void syncArray(Object primitives, int element, long job);

  /** The caller keeps the memory alive for as long as the buffer is reachable. */
  static native ByteBuffer viewMemory(long address, int length);

  /** Returns 0 unless the buffer is direct. */
  static native long addressOf(Buffer buffer);

  /** Takes or gives back a hold that keeps the buffer's arena open. False if it has no arena. */
  static native boolean holdArena(Buffer buffer, boolean hold);

  /** Enters or exits a monitor, which stays that way when this returns. */
  static native void monitor(Object object, boolean enter);

  /** Reads a {@code Py_ssize_t} without taking the GIL. */
  static native long readSize(long address);

  /** Returns a number that tells the call that is running in Python from others, or 0. */
  static native int runningCall(long context);

  /** Raises {@code KeyboardInterrupt} in that call, if it is still running. */
  static native void interrupt(long context, int call);

  /** Whether ended threads have left Python objects, which an empty release drops. */
  static native boolean hasOrphans();

  /** From now on, a thread that ends does not wait for the GIL. False if that was so. */
  static native boolean markExiting();

  /** Has the exiting JVM run the action once all shutdown hooks have ended. False if it cannot. */
  static native boolean runAfterHooks(Runnable action);

  /** Ends the process if native libraries' destructors take longer after the JVM has halted. */
  static native void limitDestructors(long limitMillis);

  /** Has Python's exit handlers run after the JVM has halted, unless a shutdown hook runs them. */
  static native void exitAfterJvm(long limitMillis);

  static native boolean isFreeThreaded();

  static native long residentBytes();

  /** Gives the memory that {@code malloc} has free back to the system. */
  static native void returnFreeMemory();

  /** Collects the Java heap, even if {@code System.gc()} is disabled. */
  static native void forceCollection();

  static native @Nullable String nextLogLine();

  /** Called by the core where it cannot return a question, and to learn a thread's context. */
  static long upcall(long question) {
    return Questions.answerCall(question);
  }
}
