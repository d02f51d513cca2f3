package dev.jynx.arrow;

import dev.jynx.PyBuffer;
import dev.jynx.PyObject;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** The buffers that a Python function gives until it gives None, as one stream. */
final class PythonChunks implements ReadableByteChannel {
  private final PyObject next;
  private @Nullable PyBuffer current;
  private long position;
  private boolean isOpen = true;

  PythonChunks(PyObject next) {
    this.next = next;
  }

  @Override
  public int read(ByteBuffer target) {
    while (current == null || position == current.byteLength()) {
      dropCurrent();
      try (PyObject chunk = next.call()) {
        if (chunk.isNone()) {
          return -1;
        }
        current = chunk.buffer();
        position = 0;
      }
    }
    int count = (int) Math.min(target.remaining(), current.byteLength() - position);
    current.copyTo(position, target.slice(target.position(), count));
    target.position(target.position() + count);
    position += count;
    return count;
  }

  private void dropCurrent() {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  @Override
  public boolean isOpen() {
    return isOpen;
  }

  @Override
  public void close() {
    isOpen = false;
    dropCurrent();
    next.close();
  }
}
