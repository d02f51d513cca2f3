package dev.jynx.internal.refs;

import dev.jynx.PyObject;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** One reference to a Python object. It is released when its peer is closed or unreachable. */
public final class Handle extends WeakReference<PyObject> {

  public final long id;
  final @Nullable Throwable origin = HandleOrigins.TRACKED ? new Throwable() : null;

  Handle(PyObject peer, long id, ReferenceQueue<Object> dropped) {
    super(peer, dropped);
    this.id = id;
  }
}
