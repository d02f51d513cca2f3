package dev.jynx.internal.worker;

import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Intent;
import dev.jynx.internal.wire.LaneLayout;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Packet;
import dev.jynx.internal.wire.Remote;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Copies memory between the two processes, as {@link Remote} describes. */
final class Transfers {
  private final Line line;
  private final Lane lane;
  private final Frame frame;

  Transfers(Line line) {
    this.line = line;
    lane = line.lane;
    frame = line.frame;
  }

  ByteBuffer fetch(long address, int bytes) {
    int start = frame.top;
    // A number of any size can then be read where an item starts.
    frame.reserve(start, Math.addExact(start, bytes + Long.BYTES));
    line.run(
        () -> {
          send(Packet.PEEK, address, bytes, start, 0);
          Line.expect(Packet.REPLY, line.receive());
          Objects.checkFromToIndex(start + bytes, line.payloadEnd(), start + bytes);
        });
    return frame.memory().slice(start, bytes);
  }

  void put(Remote.Items items, long address) {
    line.run(
        () -> {
          poke(items, 0, (long) items.count() * items.itemBytes(), address);
          send(Packet.DONE, 0, 0, 0, 0);
          lane.advance(Intent.STOP, frame.interrupts);
        });
  }

  void sync(Remote.Items items, long job) {
    line.run(
        () -> {
          send(Packet.JOB, job, items.count(), items.itemBytes(), frame.top);
          for (int kind; (kind = line.receive()) != Packet.DONE; ) {
            if (kind == Packet.FETCH) {
              poke(items, lane.word(0), lane.word(1), lane.word(2));
            } else {
              Line.expect(Packet.RUNS, kind);
              store(items, frame.top, line.payloadEnd());
            }
            send(Packet.DONE, 0, 0, 0, 0);
          }
        });
  }

  private void send(int kind, long first, long second, long third, long fourth) throws Lane.Gone {
    line.send(kind, frame, 0, 0);
    lane.putWords(first, second, third, fourth);
  }

  private void poke(Remote.Items items, long first, long bytes, long address) throws Lane.Gone {
    Objects.checkFromIndexSize(first, bytes, (long) items.count() * items.itemBytes());
    for (long done = 0; done < bytes; done += LaneLayout.PAYLOAD_BYTES) {
      int length = (int) Math.min(LaneLayout.PAYLOAD_BYTES, bytes - done);
      line.send(Packet.POKE, frame, 0, 0);
      lane.describe(Packet.POKE, 0, address + done, length, 0);
      items.read(first + done, lane.payloadAddress(), length);
    }
  }

  /** The runs are in Java's own frame by now, so they cannot change after they are checked. */
  private void store(Remote.Items items, int start, int end) {
    ByteBuffer runs = frame.memory();
    long base = Natives.addressOf(runs);
    Objects.checkFromToIndex(start, end, runs.capacity());
    for (int at = start; at < end; ) {
      int first = runs.getInt(at);
      int count = runs.getInt(at + Integer.BYTES);
      at += Long.BYTES;
      long bytes = (long) count * items.itemBytes();
      Objects.checkFromIndexSize(first, count, items.count());
      Objects.checkFromIndexSize(at, bytes, end);
      items.write(first, count, base + at);
      at += (int) (bytes + Long.BYTES - 1) & -Long.BYTES;
    }
  }
}
