package dev.jynx.internal.crossing;

import dev.jynx.PyObject;
import dev.jynx.internal.wire.Natives;
import java.lang.ref.Reference;

/** The leading fields of a partly mirrored Python object, read in place without the GIL. */
public final class MirroredFields {
  private final PyObject owner;

  /** Zero once the owner is closing. */
  private long address;

  public MirroredFields(PyObject owner, long address) {
    this.owner = owner;
    this.address = address;
  }

  /** Reads the {@code Py_ssize_t} that is this many bytes after the object's header. */
  public long read(int offset) {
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
