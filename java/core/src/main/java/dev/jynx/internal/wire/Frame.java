package dev.jynx.internal.wire;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A thread's off-heap stack of messages, which Java and the core both write.
 *
 * <p>Everything in use lies below {@link #top}, so an operation can start while another is being
 * written or read. The memory moves when it grows, and offsets stay as they were.
 */
public final class Frame {
  private static final ByteBuffer NOWHERE = ByteBuffer.allocateDirect(0);

  /** Text is copied through reused arrays of this length. */
  private static final int SCRATCH_LENGTH = 2048;

  /** Up to here, a loop is faster than two bulk copies. */
  private static final int SHORT_TEXT = 12;

  /** The context that this frame was opened with, and that tells what its thread is doing. */
  public final long ownContext;

  public final Interrupts interrupts = new Interrupts();
  private final Frames owner;
  public final Transport transport;
  public final boolean isVirtual;
  @Nullable Thread thread;

  /** Whether it is needed between operations, so that a virtual thread must not give it back. */
  public boolean isKept;

  /** What the transport keeps for this frame. */
  public @Nullable Object attachment;

  /** Its own, or a spare one while it serves a greenlet's call. */
  public long context;

  /** It starts with the header, the target and the span of the call that Python is making. */
  public ByteBuffer question;

  private final char[] chars = new char[SCRATCH_LENGTH];
  private final byte[] bytes = new byte[SCRATCH_LENGTH];

  /** For longer text. It is kept until the next collection. */
  private WeakReference<char[]> longChars = new WeakReference<>(null);

  private ByteBuffer memory;
  private CharBuffer memoryAsChars;
  private int moves;
  private int movesAtLastTrim;
  private @Nullable Retained retained;

  public int top;

  /** The number of the namespace whose operation is running. */
  public int namespace;

  /** How many operations are open. */
  public int depth;

  /** How many operations the application has begun on it. Any thread may read this. */
  public long calls;

  /** Whether Python has yet to be told its thread's name. */
  public boolean isNameless;

  /** Whether an operation has begun on it since its thread last used a worker. */
  public boolean isLastUsed;

  /** Whether the thread is synchronising a mirror. Operations then leave all links alone. */
  public boolean isSynchronising;

  /** The mirrors of the innermost running operation that has any. Only a request reads it. */
  public @Nullable Object mirrorsInUse;

  /** What a reply to Python mentions, which must stay reachable until the core has read it. */
  private record Retained(int start, Object objects, @Nullable Retained older) {}

  Frame(Frames owner, Transport transport, boolean isVirtual) {
    this.owner = owner;
    this.transport = transport;
    ownContext = transport.openContext(isVirtual);
    context = ownContext;
    this.isVirtual = isVirtual;
    question =
        Natives.viewMemory(context, ContextLayout.SHARED_BYTES).order(ByteOrder.nativeOrder());
    memory = view();
    memoryAsChars = memory.asCharBuffer();
  }

  /** Ends the operation whose messages began at {@code start}. */
  public void endOperation(int start) {
    depth--;
    rewind(start);
    RuntimeException owed = interrupts.isActive ? interrupts.returnToJava(depth) : null;
    if (isVirtual && depth == 0) {
      owner.giveBack(this);
    }
    if (owed != null) {
      throw owed;
    }
  }

  /**
   * Runs steps that take collections' monitors. A virtual thread stays on its carrier meanwhile:
   * threads that wait for a monitor inside a call from Python may hold all the others.
   */
  public void synchronise(Runnable steps) {
    boolean outer = isSynchronising;
    isSynchronising = true;
    try {
      if (isVirtual && !outer && transport.remote() == null) {
        Natives.runPinned(steps);
      } else {
        steps.run();
      }
    } finally {
      isSynchronising = outer;
    }
  }

  /** The number of the namespace whose code is calling, on a thread that Python started. */
  public int askingNamespace() {
    return (int) question.getLong(ContextLayout.NAMESPACE_AT);
  }

  public long locals() {
    return question.getLong(ContextLayout.LOCALS_AT);
  }

  public void setLocals(long address) {
    question.putLong(ContextLayout.LOCALS_AT, address);
  }

  public void markSpare(int number) {
    question.putLong(ContextLayout.SPARE_AT, number);
  }

  /** The number of the spare context that it has now, or 0 for its own. */
  public int spareNumber() {
    return (int) question.getLong(ContextLayout.SPARE_AT);
  }

  /** Whether it is this thread's. */
  public boolean isCurrent() {
    return thread == Thread.currentThread();
  }

  public int moves() {
    return moves;
  }

  public int movesOfSpare() {
    return (int) question.getLong(ContextLayout.MOVES_AT);
  }

  /** Swaps contexts, and so memory and messages, with a spare frame. */
  public void swapWith(Frame spare) {
    long contextBefore = context;
    ByteBuffer questionBefore = question;
    ByteBuffer memoryBefore = memory;
    CharBuffer charsBefore = memoryAsChars;
    int movesBefore = moves;
    int topBefore = top;
    Retained retainedBefore = retained;
    context = spare.context;
    question = spare.question;
    memory = spare.memory;
    memoryAsChars = spare.memoryAsChars;
    moves = spare.moves;
    top = spare.top;
    retained = spare.retained;
    spare.context = contextBefore;
    spare.question = questionBefore;
    spare.memory = memoryBefore;
    spare.memoryAsChars = charsBefore;
    spare.moves = movesBefore;
    spare.top = topBefore;
    spare.retained = retainedBefore;
  }

  public ByteBuffer memory() {
    return memory;
  }

  /** Writes a count, padding to an even offset, and that many UTF-16 units. */
  public void putText(String text) {
    int length = text.length();
    int padding = top & 1;
    int start = claim((int) Math.min(Integer.MAX_VALUE, Integer.BYTES + padding + 2L * length));
    int at = start + Integer.BYTES + padding;
    memory.putInt(start, length);
    if (length <= SHORT_TEXT) {
      for (int i = 0; i < length; i++) {
        memory.putChar(at + 2 * i, text.charAt(i));
      }
      return;
    }
    putChars(at, text);
  }

  /** Copies text to an even offset, as UTF-16. */
  private void putChars(int start, String text) {
    for (int from = 0; from < text.length(); from += SCRATCH_LENGTH) {
      int count = Math.min(SCRATCH_LENGTH, text.length() - from);
      text.getChars(from, from + count, chars, 0);
      memoryAsChars.put(start / 2 + from, chars, 0, count);
    }
  }

  /** Reads so many Latin-1 bytes, or padding and as many UTF-16 units as the count's complement. */
  public String text(int start, int count) {
    if (count >= 0) {
      return latin1(start, count);
    }
    int length = ~count;
    char[] copy = length <= SCRATCH_LENGTH ? chars : longScratch(length);
    memoryAsChars.get((start + 1) / 2, copy, 0, length);
    return new String(copy, 0, length);
  }

  private char[] longScratch(int length) {
    char[] known = longChars.get();
    if (known == null || known.length < length) {
      known = new char[length];
      longChars = new WeakReference<>(known);
    }
    return known;
  }

  @SuppressWarnings("deprecation") // It is right for Latin-1, and the others look up a charset.
  String latin1(int start, int length) {
    byte[] copy = length <= SCRATCH_LENGTH ? bytes : new byte[length];
    memory.get(start, copy, 0, length);
    return new String(copy, 0, 0, length);
  }

  /** Moves the top up, and returns where it was. Call {@link #memory} afterwards. */
  public int claim(int length) {
    int start = top;
    if (length > memory.capacity() - start) {
      follow(Natives.grow(nativeFrame(), start, length));
    }
    top = start + length;
    return start;
  }

  /** Makes room for a message that a worker wrote, and keeps what lies below {@code start}. */
  public void reserve(int start, int end) {
    if (end > memory.capacity()) {
      int kept = Math.min(start, memory.capacity());
      follow(Natives.grow(nativeFrame(), kept, end - kept));
    }
  }

  private long nativeFrame() {
    return context + ContextLayout.SHARED_BYTES;
  }

  /** Takes a new view if the memory has moved. */
  public void follow(int movesNow) {
    if (movesNow != moves) {
      // If there is no heap left for a view, the next write comes back here.
      memory = NOWHERE;
      ByteBuffer moved = view();
      memoryAsChars = moved.asCharBuffer();
      memory = moved;
      moves = movesNow;
    }
  }

  private ByteBuffer view() {
    return Natives.view(nativeFrame()).order(ByteOrder.nativeOrder());
  }

  /** Drops everything above {@code start}. */
  private void rewind(int start) {
    top = start;
    release(start);
    if (start == 0) {
      trim();
    }
  }

  /** Gives back the memory of large messages. None may be in use. */
  public void trim() {
    if (moves != movesAtLastTrim) {
      follow(Natives.trim(nativeFrame()));
      movesAtLastTrim = moves;
    }
  }

  public void retain(int start, Object objects) {
    retained = new Retained(start, objects, retained);
  }

  /** Lets go of what the replies at or above {@code start} mention. */
  public void release(int start) {
    for (Retained last = retained; last != null && last.start() >= start; last = retained) {
      retained = last.older();
    }
  }
}
