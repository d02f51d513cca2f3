package dev.jynx.internal.crossing;

import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Synchronise;
import dev.jynx.internal.wire.Want;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps mirrors in step before and after a call from Python, as {@code links/calls.rs} asks. */
public final class AroundCall {
  private AroundCall() {}

  public static void run(Frame frame, Namespace namespace, int step, int depth) {
    frame.synchronise(
        () -> {
          switch (step) {
            case Synchronise.TAKE_ARGUMENTS -> takeArguments(frame, namespace, depth);
            case Synchronise.TAKE_LINKS -> WriteBack.collect(namespace, WriteBack.Occasion.MIDWAY);
            case Synchronise.REFRESH_ARGUMENTS ->
                Refresh.ofArguments(mirrorsAt(frame, depth), namespace);
            default -> {
              LinkedGlobals globals = namespace.globals;
              if (globals != null) {
                globals.refresh(frame);
              }
            }
          }
        });
  }

  private static Mirrors mirrorsAt(Frame frame, int depth) {
    Mirrors mirrors = (Mirrors) frame.mirrorsInUse;
    while (Objects.requireNonNull(mirrors).depth != depth) {
      mirrors = mirrors.outer;
    }
    return mirrors;
  }

  /** A refused edit may be half-done, so Python gives it again when the operation ends. */
  private static void takeArguments(Frame frame, Namespace namespace, int depth) {
    Changes changes;
    try (Request request = Request.unsynchronised(namespace)) {
      changes =
          new Changes(request.send(Op.COLLECT_ARGUMENTS, Want.VALUE), mirrorsAt(frame, depth));
    }
    List<Mirror> refused = new ArrayList<>();
    RuntimeException conflict = changes.apply(change -> write(change, refused));
    for (Mirror mirror : refused) {
      try (Request request = Request.unsynchronised(namespace)) {
        request.putInt(mirror.number);
        request.send(Op.RETRACT_ARGUMENT, Want.VALUE);
      }
    }
    if (conflict != null) {
      throw conflict;
    }
  }

  private static @Nullable RuntimeException write(Change change, List<Mirror> refused) {
    synchronized (change.mirror.original) {
      RuntimeException failure = change.write();
      if (change.outcome == Change.Outcome.REFUSED) {
        refused.add(change.mirror);
        return null;
      }
      change.mirror.snapshot = change.items;
      return failure;
    }
  }
}
