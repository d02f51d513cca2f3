package dev.jynx.internal.crossing;

import dev.jynx.PyObject;
import dev.jynx.internal.reflect.Scalars;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Scope;
import dev.jynx.internal.wire.Want;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The end of an operation: writes Python's changes into the Java originals, and links the mirrors
 * that Python has kept. {@code links/mod.rs} explains how threads take turns.
 */
public final class WriteBack {
  /** Why the changes are being taken. */
  public enum Occasion {
    /** An operation has ended. */
    END,
    /**
     * As {@link #END}, after another thread got in first. If one does again, it has our changes.
     */
    RETRY,
    /** An operation is under way, so a refused edit may be half-done, and is left for its end. */
    MIDWAY
  }

  private final Namespace namespace;
  private final Mirrors mirrors;
  private final Occasion occasion;
  private final List<Integer> endedRoots = new ArrayList<>();

  /** The mirrors that Python still has, by number. */
  private final Map<Integer, Survivor> survivors = new HashMap<>();

  private final List<Link> toSettle = new ArrayList<>();
  private @Nullable RuntimeException failure;
  private boolean anyIsStale;
  private boolean changesGlobals;

  private record Survivor(int place, long address) {}

  private WriteBack(Namespace namespace, Mirrors mirrors, Occasion occasion) {
    this.namespace = namespace;
    this.mirrors = mirrors;
    this.occasion = occasion;
  }

  /** Makes every change that can be made, then throws for the first that could not. */
  static void apply(Decoder in, Frame frame, Mirrors mirrors, Occasion occasion) {
    frame.synchronise(() -> new WriteBack(in.namespace, mirrors, occasion).run(in));
  }

  /** Takes the changes to the kept mirrors and to the namespace's globals, whoever made them. */
  public static void collect(Namespace namespace, Occasion occasion) {
    try (Request request = Request.collecting(namespace, occasion)) {
      request.send(Op.COLLECT, Want.VALUE);
    }
  }

  private void run(Decoder in) {
    mirrors.truncate(in.getInt());
    for (int count = in.getInt(); count > 0; count--) {
      endedRoots.add(in.getInt());
    }
    for (int version; (version = in.getInt()) >= 0; ) {
      Link link = (Link) Objects.requireNonNull(in.read());
      mirrors.addFilled(open(link, version, readPositions(in)));
    }
    Changes changes = new Changes(in, mirrors);
    for (int number; (number = in.getInt()) >= 0; ) {
      survivors.put(number, new Survivor(survivors.size(), in.getLong()));
    }
    PyObject proposals = survivors.isEmpty() ? null : in.readObject();
    try {
      fail(changes.apply(change -> write(change, proposals)));
    } finally {
      settle(changes, proposals);
    }
    followUp();
    if (failure != null) {
      throw failure;
    }
  }

  private void fail(@Nullable RuntimeException next) {
    if (failure == null) {
      failure = next;
    } else if (next != null && next != failure) {
      failure.addSuppressed(next);
    }
  }

  /** Null unless only a part of the mirror has changed. */
  private static int @Nullable [] readPositions(Decoder in) {
    int count = in.getInt();
    int[] positions = new int[Math.max(count, 0)];
    Arrays.setAll(positions, at -> in.getInt());
    return count < 0 ? null : positions;
  }

  private Mirror open(Link link, int version, int @Nullable [] positions) {
    toSettle.add(link);
    Object original = link.original();
    Mirror mirror = new Mirror(link.codec, link.codec.create(), 0);
    if (original != null) {
      synchronized (original) {
        mirror = positions == null ? link.open(original) : link.open(original, version, positions);
      }
    }
    mirror.isStale = original == null || mirror.version != version;
    if (original == null || mirror.version < version) {
      link.moveTo(Scope.NONE);
    } else {
      anyIsStale |= mirror.isStale;
      mirror.version = version;
    }
    if (original != null && mirror.version < version) {
      fail(new IllegalStateException("A lack of memory has cut a collection off from Python."));
    }
    return mirror;
  }

  /** A change that fails still becomes the snapshot, from which a refresh then starts. */
  private @Nullable RuntimeException write(Change change, @Nullable PyObject proposals) {
    Mirror mirror = change.mirror;
    Link link = mirror.link;
    synchronized (mirror.original) {
      if (mirror.isStale || (link != null && !link.isAt(mirror.version))) {
        anyIsStale |= !mirror.isStale;
        // The thread that got in first had this thread's edits too.
        return link == null ? null : link.failureAt(mirror.version);
      }
      boolean isGlobal = link != null && link.scope() != Scope.KEPT;
      changesGlobals |= isGlobal && (change.mayDropCollection() || !isPlain(change));
      RuntimeException refused = change.write();
      if (occasion == Occasion.MIDWAY && change.outcome == Change.Outcome.REFUSED) {
        return null;
      }
      mirror.snapshot = change.items;
      if (link != null) {
        if (refused != null) {
          link.fail(refused);
        }
        link.advance(mirror, proposalFor(mirror, proposals, mirror.version + 1));
      }
      return refused;
    }
  }

  private static boolean isPlain(Change change) {
    return Scalars.includeAll(change.items, change.start, change.end);
  }

  private Link.Proposal proposalFor(Mirror mirror, @Nullable PyObject proposals, int version) {
    int place = Objects.requireNonNull(survivors.get(mirror.number)).place();
    return new Link.Proposal(Objects.requireNonNull(proposals), place, version);
  }

  private void settle(Changes changes, @Nullable PyObject proposals) {
    List<Link> made = linkSurvivors(changes, proposals);
    toSettle.addAll(made);
    LinkedGlobals globals = mirrors.globals != null ? mirrors.globals : namespace.globals;
    if (globals != null && (changesGlobals || mirrors.globals != null)) {
      made.addAll(changes.nestedLinks);
      toSettle.addAll(changes.nestedLinks);
      globals.adopt(made, changesGlobals);
    }
    if (proposals != null || !toSettle.isEmpty()) {
      Link.settle(namespace.interpreter, toSettle, proposals);
    }
    if (globals != null) {
      globals.prune(endedRoots);
    }
  }

  private List<Link> linkSurvivors(Changes changes, @Nullable PyObject proposals) {
    List<Link> made = new ArrayList<>();
    if (survivors.isEmpty()) {
      return made;
    }
    BitSet failed = new BitSet();
    for (Change change : changes.all) {
      failed.set(change.mirror.number, change.outcome != Change.Outcome.APPLIED);
    }
    BitSet inJava = changes.newInJava();
    inJava.set(0, changes.firstNew);
    for (int number = 0; number < mirrors.size(); number++) {
      Mirror mirror = mirrors.get(number);
      Survivor survivor = survivors.get(number);
      if (survivor != null && mirror.link == null && inJava.get(number)) {
        Link link =
            new Link(
                namespace.interpreter,
                mirror,
                survivor.address(),
                proposalFor(mirror, proposals, 0));
        link.isBehind = failed.get(number);
        made.add(link);
      }
    }
    return made;
  }

  private void followUp() {
    try {
      if (anyIsStale && occasion == Occasion.END) {
        collect(namespace, Occasion.RETRY);
      }
    } catch (RuntimeException e) {
      fail(e);
    }
    for (Link link : toSettle) {
      try {
        if (link.isBehind) {
          Refresh.tryOnce(link, namespace);
        }
      } catch (RuntimeException e) {
        fail(e);
      }
    }
  }
}
