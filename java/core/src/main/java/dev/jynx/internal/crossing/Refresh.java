package dev.jynx.internal.crossing;

import dev.jynx.internal.reflect.CollectionClasses;
import dev.jynx.internal.reflect.Scalars;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a mirror the contents that its Java original has now. Call it while synchronising. */
final class Refresh {
  private Refresh() {}

  /** False, and nothing is done, if Python has changed the mirror too. */
  static boolean tryOnce(Link link, Namespace namespace) {
    Object original = link.original();
    if (original == null) {
      return true;
    }
    LinkedGlobals globals = link.scope() == namespace.number ? namespace.globals : null;
    if (globals == null) {
      return refresh(link, original, namespace, null);
    }
    globals.holdLinks();
    try {
      return refresh(link, original, namespace, globals);
    } finally {
      globals.releaseLinks();
    }
  }

  private static boolean refresh(
      Link link, Object original, Namespace namespace, @Nullable LinkedGlobals globals) {
    synchronized (original) {
      Mirror mirror = link.open(original);
      @Nullable Object[] before = mirror.snapshot;
      @Nullable Object[] now = link.codec.items(original);
      if (!link.codec.jyCheck(original, before, now)) {
        link.reorder(now);
        link.isBehind = false;
        return true;
      } else if (!link.isSettled()) {
        Link.settle(namespace.interpreter, List.of(link), null);
      }
      try (Request request = Request.unsynchronised(namespace)) {
        Mirrors table = new Mirrors();
        table.globals = globals;
        table.addFilled(mirror);
        request.useMirrors(table);
        link.writeName(request);
        request.putInt(mirror.version);
        if (!send(request, Op.REFRESH, mirror)) {
          return false;
        }
        link.advance(mirror, null);
        link.isBehind = false;
        if (globals != null) {
          globals.adopt(List.of(), !Scalars.includeAll(before, 0, before.length));
        }
        return true;
      }
    }
  }

  /** For the arguments of an operation, after a Java method that it called has returned. */
  static void ofArguments(Mirrors mirrors, Namespace namespace) {
    for (int number = 0, count = mirrors.size(); number < count; number++) {
      Mirror mirror = mirrors.get(number);
      // Another thread's change must not break a loop that Python is in.
      if (mirror.copy == 0
          && !mirror.codec.holds(mirror.original, mirror.snapshot)
          && !CollectionClasses.isThreadSafe(mirror.original)) {
        ofArgument(mirror, mirrors, namespace);
      }
    }
  }

  private static void ofArgument(Mirror mirror, Mirrors mirrors, Namespace namespace) {
    synchronized (mirror.original) {
      MirrorCodec codec = mirror.codec;
      if (!codec.jyCheck(mirror.original, mirror.snapshot, codec.items(mirror.original))) {
        return;
      }
      int known = mirrors.size();
      boolean hasArrived = false;
      try (Request request = Request.unsynchronised(namespace)) {
        request.useMirrors(mirrors);
        request.putInt(mirror.number);
        hasArrived = send(request, Op.REFRESH_ARGUMENT, mirror);
      } finally {
        if (!hasArrived) {
          mirrors.truncate(known);
        }
      }
    }
  }

  /** The mirror has its new snapshot only if this returns true. */
  private static boolean send(Request request, int op, Mirror mirror) {
    ElementTypes elementTypes = ElementTypes.of(mirror);
    @Nullable Object[] before = mirror.snapshot;
    boolean hasArrived = false;
    try {
      request.writeContents(mirror);
      request.send(op, Want.VALUE);
      hasArrived = !request.isAbsent();
      return hasArrived;
    } finally {
      if (hasArrived) {
        elementTypes.outdate();
      } else {
        mirror.snapshot = before;
      }
    }
  }
}
