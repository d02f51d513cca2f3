package dev.jynx.internal.wire;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What an interpreter in another process needs beside its {@link Transport}. An address here is the
 * worker's: Java only hands it back. A method that takes a frame needs an open operation on it.
 */
public interface Remote {
  /** The most that {@link #fetch} should be asked for, so that the frame need not be trimmed. */
  int WINDOW_BYTES = 512 << 10;

  long pid();

  /** The resident bytes at which it is ended, or {@link Long#MAX_VALUE}. */
  long memoryLimit();

  /** Once it has, every operation throws. */
  boolean hasEnded();

  /**
   * Copies the worker's memory to just above the frame's top, and shows it until the next write.
   */
  ByteBuffer fetch(Frame frame, long address, int bytes);

  /** Copies all the items to the worker's memory. */
  void put(Frame frame, Items items, long address);

  /** Runs the core's job of bringing the items and the worker's copy of them into step. */
  void sync(Frame frame, Items items, long job);

  /** Enters or exits a monitor for Python, which cannot exit it any more if the worker ends. */
  void monitor(Frame frame, Object object, boolean enter);

  /** Gives the work a deadline, and fails it if the worker ends, until it is {@link #finish}ed. */
  void begin(Background work);

  void finish(Background work);

  /** The exception for work that was interrupted at its deadline, and then raised this. */
  RuntimeException overdue(@Nullable Throwable raised);

  /** Java's numbers, side by side. The addresses here are in this process. */
  interface Items {
    int count();

    int itemBytes();

    /** The caller keeps within the items, and has the room. */
    void read(long firstByte, long address, long bytes);

    /** The caller keeps within the items, and has the values. */
    void write(int first, int count, long address);
  }

  /** Work in Python that no thread waits for. No method may block. */
  interface Background {
    boolean isRunning();

    void interrupt();

    void fail(RuntimeException reason);
  }
}
