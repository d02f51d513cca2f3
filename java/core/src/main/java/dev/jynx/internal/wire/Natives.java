package dev.jynx.internal.wire;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The core's entry points. */
public final class Natives {

  private Natives() {}

  /** Starts CPython unless it runs. Returns null, or why it did not start. */
  public static native @Nullable String start(String executable, boolean isMainThread);

  /** The path of a loaded library that has made the threads' stacks executable, or null. */
  public static native @Nullable String executableStackLibrary();

  /**
   * Makes this class loader's copy of Jynx known to the core, and returns its number. The core
   * calls that class's {@code static long upcall(long)}.
   */
  public static native int addHost(Class<?> answering);

  public static native long openContext(int host, boolean isVirtualThread);

  public static native void closeContext(long context);

  public static native ByteBuffer view(long context);

  /** Makes room above {@code top}, and returns how often the frame has moved. */
  public static native int grow(long context, int top, int extra);

  /** Gives back the memory of large messages, and returns how often the frame has moved. */
  public static native int trim(long context);

  public static native long call(long context, long code, long counts, long span);

  public static native long answer(long word, boolean threw);

  /** Throws the exception for one of the reasons in {@link Unanswered}. */
  public static native void throwUnanswered(int reason);

  /** Chooses the size of the stacks that Python runs on, or none, unless CPython has started. */
  public static native void setStackBytes(long bytes);

  /** Takes back what an ended virtual thread had in Python. */
  public static native void orphanLocals(long address);

  /** Runs the action above a native frame, which keeps a virtual thread on its carrier. */
  static native void runPinned(Runnable action);

  public static native void copyArray(Object primitives, long address, long bytes);

  /** Converts items, each {@code stride} bytes after the last. Returns a misfit's index, or -1. */
  public static native int fillArray(
      Object primitives, int element, int count, long first, long stride, int format);

  public static native String showItem(long address, int format);

  /** Runs the core's job of bringing an array and its copy into step. */
  public static native void syncArray(Object primitives, int element, long job);

  /** The caller keeps the memory alive for as long as the buffer is reachable. */
  public static native ByteBuffer viewMemory(long address, int length);

  /** Returns 0 unless the buffer is direct. */
  public static native long addressOf(Buffer buffer);

  /** Takes or gives back a hold that keeps the buffer's arena open. False if it has no arena. */
  public static native boolean holdArena(Buffer buffer, boolean hold);

  /** Enters or exits a monitor, which stays that way when this returns. */
  public static native void monitor(Object object, boolean enter);

  /** Reads a {@code Py_ssize_t} without taking the GIL. */
  public static native long readSize(long address);

  /** Returns a number that tells the call that is running in Python from others, or 0. */
  public static native int runningCall(long context);

  /** Raises {@code KeyboardInterrupt} in that call, if it is still running. */
  public static native void interrupt(long context, int call);

  /** Whether ended threads have left Python objects, which an empty release drops. */
  public static native boolean hasOrphans();

  /** From now on, a thread that ends does not wait for the GIL. False if that was so. */
  public static native boolean markExiting();

  /** Has the exiting JVM run the action once all shutdown hooks have ended. False if it cannot. */
  public static native boolean runAfterHooks(Runnable action);

  /** Ends the process if native libraries' destructors take longer after the JVM has halted. */
  public static native void limitDestructors(long limitMillis);

  /** Has Python's exit handlers run after the JVM has halted, unless a shutdown hook runs them. */
  public static native void exitAfterJvm(long limitMillis);

  public static native boolean isFreeThreaded();

  public static native long residentBytes();

  /** Gives the memory that {@code malloc} has free back to the system. */
  public static native void returnFreeMemory();

  /** Collects the Java heap, even if {@code System.gc()} is disabled. */
  public static native void forceCollection();

  public static native @Nullable String nextLogLine();
}
