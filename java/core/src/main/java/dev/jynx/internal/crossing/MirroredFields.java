package dev.jynx.internal.crossing;

import dev.jynx.PyObject;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Op;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * The leading fields of a partly mirrored Python object. In process they are read without the GIL.
 */
public final class MirroredFields {
  private final PyObject owner;
  private final int length;

  /** Zero once the owner is closing. */
  private long address;

  /** Nothing beyond the entry's {@code truncate_trailing} can be read. */
  public MirroredFields(PyObject owner, int index, long address) {
    this.owner = owner;
    length = Codecs.at(index).truncateTrailing;
    this.address = address;
  }

  /** Reads the {@code Py_ssize_t} that is this many bytes after the object's header. */
  public long read(int offset) {
    return read(offset, Long.BYTES);
  }

  /** Reads a field of this size, which is then in the low bytes of the result. */
  public long read(int offset, int size) {
    Objects.checkFromIndexSize(offset, size, length);
    if (offset % size != 0) {
      throw new IllegalArgumentException(
          "The offset " + offset + " is no multiple of " + size + ".");
    }
    // An object is allocated in whole words, and Jynx only runs on little-endian machines.
    int inWord = offset % Long.BYTES;
    return readWord(offset - inWord) >>> (inWord * Byte.SIZE);
  }

  private long readWord(int offset) {
    if (Namespace.of(owner).interpreter.remote != null) {
      try (Request request = Request.in(Namespace.of(owner))) {
        return request.add(owner).add(offset).number(Op.READ_FIELD);
      }
    }
    LinkedGlobals globals = Namespace.of(owner).globals;
    if (globals != null) {
      Request.refresh(Namespace.of(owner), globals);
    }
    synchronized (this) {
      if (address == 0) {
        throw new IllegalStateException("This PyObject is closed.");
      }
      try {
        return Natives.readSize(address + offset);
      } finally {
        Reference.reachabilityFence(owner);
      }
    }
  }

  /** Waits for any read, so the owner may release its object afterwards. */
  public synchronized void close() {
    address = 0;
  }
}
