package dev.jynx.internal.wire;

import java.nio.ByteBuffer;

/**
 * The way to one interpreter. It carries the messages of each thread's {@link Frame}, and knows
 * nothing of what they say.
 *
 * <p>A <em>context</em> is the interpreter's number for one frame.
 */
public interface Transport {

  /** The interpreter's number for this class loader's copy of Jynx. */
  int host();

  boolean isFreeThreaded();

  long openContext(boolean isVirtualThread);

  void closeContext(long context);

  /** The words through which Python puts its calls into Java. They never move. */
  ByteBuffer question(long context, int length);

  /** The frame's memory, until it next moves. */
  ByteBuffer memory(long context);

  /** Makes room above {@code top}, and returns how often the frame has moved. */
  int grow(long context, int top, int extra);

  /** Gives back the memory of large messages, and returns how often the frame has moved. */
  int trim(long context);

  /**
   * Runs the request at {@code start..end}, and serves Python's calls into Java meanwhile. Returns
   * how often the frame has moved in the high half, and the reply's end in the low.
   */
  long cross(Frame frame, long code, int operands, int keywords, int start, int end);

  /** Throws the exception for one of the reasons in {@link Unanswered}. */
  void throwUnanswered(int reason);

  /** Returns a number that tells the call that is running in Python from others, or 0. */
  int runningCall(long context);

  /** Raises {@code KeyboardInterrupt} in that call, if it is still running. */
  void interrupt(long context, int call);

  /** Takes back what an ended virtual thread had in Python. */
  void orphanLocals(long locals);

  /** Whether ended threads have left Python objects, which an empty release drops. */
  boolean hasOrphans();
}
