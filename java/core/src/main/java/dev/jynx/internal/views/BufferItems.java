package dev.jynx.internal.views;

import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Remote;
import java.lang.ref.Reference;
import java.nio.Buffer;

/** A direct buffer, as a worker's copy is made from it. Whoever uses it holds any arena open. */
final class BufferItems implements Remote.Items {
  /** A slice that nobody else has, so its items stay the same ones. */
  final Buffer buffer;

  private final long start;
  private final int itemBytes;

  BufferItems(Buffer buffer, int itemBytes) {
    this.buffer = buffer;
    start = Natives.addressOf(buffer);
    this.itemBytes = itemBytes;
  }

  @Override
  public int count() {
    return buffer.capacity();
  }

  @Override
  public int itemBytes() {
    return itemBytes;
  }

  @Override
  public void read(long firstByte, long address, long bytes) {
    copy(start + firstByte, address, bytes);
  }

  @Override
  public void write(int first, int count, long address) {
    // No worker writes to such a buffer, and it may be a read-only mapping.
    if (!buffer.isReadOnly()) {
      copy(address, start + (long) first * itemBytes, (long) count * itemBytes);
    }
  }

  private void copy(long source, long target, long bytes) {
    try {
      Natives.copyMemory(source, target, bytes);
    } finally {
      Reference.reachabilityFence(buffer);
    }
  }
}
