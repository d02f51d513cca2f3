package dev.jynx.jython;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/**
 * The peers that one object's attributes last gave. Jython fetches a method before each call, and a
 * new handle for it would cost more than the call.
 *
 * <p>CPython still looks the attribute up each time, and says whether the earlier peer will do. So
 * names may share a place, and threads may race for one.
 */
final class RecentAttributes {
  private static final int PLACES = 16;

  /** Weak, so that it keeps nothing of CPython's alive. */
  private static final class Recent extends WeakReference<ObjectPeer> {
    Recent(ObjectPeer peer) {
      super(peer);
    }
  }

  private final @Nullable Recent[] places = new Recent[PLACES];

  PyObject read(dev.jynx.PyObject object, String name) {
    int place = name.hashCode() & (PLACES - 1);
    Recent recent = places[place];
    ObjectPeer earlier = recent == null ? null : recent.get();
    PyObject found =
        earlier != null && earlier.isAsGoodAsNew()
            ? JythonDialect.INSTANCE.getAttrAsJython(object, name, earlier)
            : JythonDialect.INSTANCE.getAttrAsJython(object, name);
    if (found != earlier && found instanceof ObjectPeer peer) {
      places[place] = new Recent(peer);
    }
    return found;
  }
}
