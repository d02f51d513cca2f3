package dev.jynx.internal.views;

import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Remote;

/** Shows a worker's numbers a part at a time, in a frame that nothing else writes meanwhile. */
final class Window {
  private final Remote remote;
  private final Frame frame;
  private final SharedMemory memory;

  /** The worker's address of what is shown, and this process's. */
  private long start;

  private long local;
  private int bytes;

  Window(Remote remote, Frame frame, SharedMemory memory) {
    if (memory.itemSize < 1 || memory.itemSize > Long.BYTES) {
      throw new IllegalStateException(
          "A worker has sent numbers of " + memory.itemSize + " bytes.");
    }
    this.remote = remote;
    this.frame = frame;
    this.memory = memory;
  }

  /** Shows the item at that address, and returns how many of the wanted ones are shown with it. */
  int show(long address, int wanted) {
    long at = address - start;
    if (at < 0 || at > bytes - memory.itemSize) {
      long left = memory.firstItem + memory.byteLength - address;
      bytes = (int) Math.max(memory.itemSize, Math.min(Remote.WINDOW_BYTES, left));
      local = Natives.addressOf(remote.fetch(frame, address, bytes));
      start = address;
    }
    return (int) Math.min(wanted, (bytes - (address - start)) / memory.itemSize);
  }

  /** Where an item that is shown is in this process. */
  long local(long address) {
    return local + (address - start);
  }
}
