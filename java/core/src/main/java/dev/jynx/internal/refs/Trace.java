package dev.jynx.internal.refs;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Where a node leads, known without keeping the node or any Java object alive. It outlasts the
 * node, because a finaliser may keep what the handle of a dead peer reaches.
 */
final class Trace extends WeakReference<CycleGraph.Node> {
  static final Trace[] NO_EDGES = {};

  Trace[] edges = NO_EDGES;

  /** The object of a stub, while it is out of its slot. */
  AbsentObjects.@Nullable Entry absent;

  /** The last of a chain has itself. */
  private @Nullable Trace next;

  Trace(CycleGraph.Node node) {
    super(node);
  }

  /** Chains all that this trace leads to behind it, until {@link #unchain}. */
  void chainReached() {
    next = this;
    Trace last = this;
    for (Trace trace = this; trace != null; trace = trace.nextReached()) {
      for (Trace target : trace.edges) {
        if (target.next == null) {
          target.next = target;
          last.next = target;
          last = target;
        }
      }
    }
  }

  @Nullable Trace nextReached() {
    return next == this ? null : next;
  }

  void unchain() {
    for (Trace trace = this; trace != null; ) {
      Trace following = trace.nextReached();
      trace.next = null;
      trace = following;
    }
  }
}
