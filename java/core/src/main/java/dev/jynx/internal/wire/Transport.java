package dev.jynx.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * The way to one interpreter. It carries the messages of each thread's {@link Frame}, and knows
 * nothing of what they say.
 *
 * <p>A <em>context</em> is the address of the native record of one frame.
 */
public interface Transport {

  /** The interpreter's number for this class loader's copy of Jynx. */
  int host();

  boolean isFreeThreaded();

  /** Null if the interpreter is in this process. */
  @Nullable Remote remote();

  long openContext(boolean isVirtualThread);

  void closeContext(Frame frame);

  /**
   * Runs the request at {@code start..end}, and serves Python's calls into Java meanwhile. Returns
   * how often the frame has moved in the high half, and the reply's end in the low.
   */
  long cross(Frame frame, long code, int operands, int keywords, int start, int end);

  /** Returns a number that tells the call that is running in Python from others, or 0. */
  int runningCall(Frame frame);

  /** Raises {@code KeyboardInterrupt} in that call, if it is still running. */
  void interrupt(Frame frame, int call);

  /** Takes back what an ended virtual thread had in Python. */
  void orphanLocals(long locals);

  /** Whether ended threads have left Python objects, which an empty release drops. */
  boolean hasOrphans();
}
