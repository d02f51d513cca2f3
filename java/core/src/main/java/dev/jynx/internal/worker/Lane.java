package dev.jynx.internal.worker;

import dev.jynx.internal.wire.Command;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Intent;
import dev.jynx.internal.wire.Interrupts;
import dev.jynx.internal.wire.LaneLayout;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Packet;
import java.io.Serial;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Java's end of the shared memory between one thread and its thread in a worker. {@code rust/lanes}
 * has the protocol. One thread at a time uses it, between {@link #enter} and {@link #leave}, and
 * any may {@link #ring} or {@link #close} it.
 */
final class Lane {
  private static final long DYING_MILLIS = 2000;

  private static final int IDLE = 0;
  private static final int IN_USE = 1;
  private static final int CLOSED = 2;
  private static final ByteBuffer UNMAPPED = ByteBuffer.allocateDirect(0);

  final int number;
  private final Worker worker;
  private final AtomicInteger state = new AtomicInteger();
  private int entries;

  private volatile @Nullable Offer offer;
  private volatile @Nullable String refusal;
  private volatile boolean isRung;
  private volatile @Nullable Thread sleeper;

  private long handle;
  private long address;
  private ByteBuffer memory = UNMAPPED;

  /** The offset of the packet that is being filled or read. */
  private int slot;

  /** The name of the lane's memory, and Python's identifier of its thread. */
  record Offer(long name, long thread) {}

  /** The worker has ended, or has no such lane. Nothing is left half-sent that matters. */
  static final class Gone extends Exception {
    @Serial private static final long serialVersionUID = 1L;

    Gone(@Nullable String refusal) {
      super(refusal, null, false, false);
    }
  }

  Lane(Worker worker, int number) {
    this.worker = worker;
    this.number = number;
  }

  void offer(Offer made) {
    offer = made;
    ring();
  }

  void refuse(String reason) {
    refusal = reason;
    ring();
  }

  /** Python's identifier of the lane's thread, or 0. */
  long thread() {
    Offer made = offer;
    return made == null ? 0 : made.thread();
  }

  /** Keeps the memory mapped until {@link #leave}, which must follow unless this throws. */
  void enter() throws Gone {
    if (entries == 0 && !state.compareAndSet(IDLE, IN_USE)) {
      throw new Gone(null);
    }
    entries++;
  }

  void leave() {
    if (--entries == 0) {
      state.set(IDLE);
      if (worker.hasEnded()) {
        close();
      }
    }
  }

  /** Waits for the worker's offer, unless the memory is mapped. */
  void map(Interrupts interrupts) throws Gone {
    if (handle != 0) {
      return;
    }
    Offer made;
    while ((made = offer) == null) {
      if (refusal != null || worker.hasEnded()) {
        throw new Gone(refusal);
      }
      sleep(interrupts);
    }
    try {
      handle = Natives.openLane(worker.pid(), made.name());
    } catch (IllegalStateException unreachable) {
      // A dying process loses its files some time before it is seen to have ended.
      if (worker.awaitEnd(DYING_MILLIS)) {
        throw new Gone(null);
      }
      throw unreachable;
    }
    memory = Natives.viewLane(handle).order(ByteOrder.nativeOrder());
    address = Natives.addressOf(memory);
  }

  /** Unmaps the memory, unless it is in use. The worker's thread ends if it was waiting. */
  void close() {
    if (state.compareAndSet(IDLE, CLOSED) && handle != 0) {
      slot = worker.hasEnded() || address == 0 ? -1 : Natives.advance(handle, Intent.SEND);
      if (slot >= 0) {
        describe(Packet.END, 0, 0, 0, 0);
        if (Natives.advance(handle, Intent.STOP) == LaneLayout.RING) {
          worker.command(Command.RING, number, 0);
        }
      }
      memory = UNMAPPED;
      Natives.closeLane(handle);
    }
  }

  /** Hands over the last packet, and waits for one to fill or to read. */
  void advance(int intent, Interrupts interrupts) throws Gone {
    // What a worker sent before it ended still counts.
    boolean isLastLook = false;
    while ((slot = Natives.advance(handle, intent)) < 0) {
      if (slot == LaneLayout.RING) {
        worker.command(Command.RING, number, 0);
      } else if (isLastLook) {
        throw new Gone(null);
      } else {
        sleep(interrupts);
        isLastLook = worker.hasEnded();
      }
    }
  }

  /** A virtual thread leaves its carrier here. An interrupt is the supervisor's to pass on. */
  private void sleep(Interrupts interrupts) {
    sleeper = Thread.currentThread();
    while (!isRung && !worker.hasEnded()) {
      LockSupport.park(this);
      if (Thread.currentThread().isInterrupted()) {
        interrupts.isHeldBack = true;
        Thread.interrupted();
      }
    }
    isRung = false;
    sleeper = null;
    if (interrupts.isHeldBack) {
      Thread.currentThread().interrupt();
      interrupts.isHeldBack = false;
    }
  }

  void ring() {
    isRung = true;
    LockSupport.unpark(sleeper);
  }

  /** Tells the worker which outermost call Java is waiting for, or with 0 that there is none. */
  void announce(int call) {
    if (address != 0) {
      memory.putInt(LaneLayout.WAITING_CALL_AT, call);
    }
  }

  void describe(int kind, int spare, long place, int length, int end) {
    memory
        .putInt(slot + LaneLayout.KIND_AT, kind)
        .putInt(slot + LaneLayout.SPARE_AT, spare)
        .putInt(slot + LaneLayout.LENGTH_AT, length)
        .putInt(slot + LaneLayout.END_AT, end)
        .putLong(slot + LaneLayout.PLACE_AT, place);
  }

  void putWords(long first, long second, long third, long fourth) {
    int at = slot + LaneLayout.WORDS_AT;
    memory.putLong(at, first).putLong(at + 8, second).putLong(at + 16, third);
    memory.putLong(at + 24, fourth);
  }

  void putPayload(ByteBuffer source, int from, int length) {
    memory.put(slot + LaneLayout.PAYLOAD_AT, source, from, length);
  }

  /** Where a payload of up to {@link LaneLayout#PAYLOAD_BYTES} goes, for native code. */
  long payloadAddress() {
    return address + slot + LaneLayout.PAYLOAD_AT;
  }

  int kind() {
    return memory.getInt(slot + LaneLayout.KIND_AT);
  }

  int spare() {
    return memory.getInt(slot + LaneLayout.SPARE_AT);
  }

  long word(int position) {
    return memory.getLong(slot + LaneLayout.WORDS_AT + position * Long.BYTES);
  }

  /**
   * Copies the payload to its place in the frame, which must be at least {@code floor}. Returns its
   * end.
   */
  int takePayload(Frame frame, int floor) {
    int place = Math.toIntExact(memory.getLong(slot + LaneLayout.PLACE_AT));
    int length = memory.getInt(slot + LaneLayout.LENGTH_AT);
    if (length != 0) {
      if (place < floor) {
        throw new IllegalStateException("It has sent a message that would overwrite another.");
      }
      frame.reserve(place, memory.getInt(slot + LaneLayout.END_AT));
      frame.memory().put(place, memory, slot + LaneLayout.PAYLOAD_AT, length);
    }
    return place + length;
  }
}
