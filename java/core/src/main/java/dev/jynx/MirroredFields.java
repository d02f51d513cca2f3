package dev.jynx;

import java.lang.ref.Reference;

/** The leading fields of a partly mirrored Python object, read in place without the GIL. */
final class MirroredFields {
  private final PyObject owner;

  /** Zero once the owner is closing. */
  private long address;

  MirroredFields(PyObject owner, long address) {
    this.owner = owner;
    this.address = address;
  }

  /** Reads the {@code Py_ssize_t} that is this many bytes after the object's header. */
  long read(int offset) {
    LinkedGlobals globals = owner.namespace.globals;
    if (globals != null) {
      Request.refresh(owner.namespace, globals);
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
  synchronized void close() {
    address = 0;
  }
}
