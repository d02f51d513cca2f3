package dev.jynx.internal.crossing;

import dev.jynx.PyObject;
import dev.jynx.internal.reflect.CollectionClasses;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Scope;
import dev.jynx.internal.wire.Want;
import java.lang.ref.WeakReference;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Java's half of the link between a collection and a mirror that outlives its operation.
 *
 * <p>The mirror holds it, through a stub, so it ends when Python lets go. It holds the original
 * weakly where it can, so it also ends when Java does. The original's monitor guards the snapshot
 * and the version, and no other lock is held while the collection's own code runs.
 */
public final class Link extends WeakReference<Object> {

  private static final AtomicLong SERIALS = new AtomicLong();

  /** Later links have higher ones. */
  final long serial = SERIALS.incrementAndGet();

  final MirrorCodec codec;
  private final int depth;
  private final @Nullable Type declared;

  /** Where the mirror is. */
  final long address;

  private volatile @Nullable Object strong;
  private @Nullable ElementTypes elementTypes;
  private @Nullable Object[] snapshot;
  private int version;

  /** It takes the snapshot's place while only parts change. This object guards its items. */
  private volatile @Nullable List<@Nullable Object> edited;

  /** The snapshot in the original's own order, which is quick to compare with it. */
  private volatile @Nullable Object[] inJavasOrder;

  /** Whether Python has a change that Java did not take, and is to be given Java's contents. */
  volatile boolean isBehind;

  /** Why the change to {@link #failedVersion} failed, for other threads that had a part in it. */
  private @Nullable RuntimeException failure;

  private int failedVersion;

  /** These three are guarded by this object, and are what {@link #settle} tells the core. */
  private int scope = Scope.KEPT;

  private int stamp;
  private @Nullable Proposal unsettled;

  /** Where the core has a snapshot that Java has agreed to: a place in one of its lists. */
  record Proposal(PyObject list, int place, int version) {}

  Link(Interpreter interpreter, Mirror mirror, long address, Proposal proposal) {
    super(mirror.original, interpreter.signals.dropped);
    codec = mirror.codec;
    depth = mirror.depth;
    declared = ElementTypes.declaredTypeOf(mirror);
    // Later, nothing would tell what holds it.
    elementTypes = mirror.snapshot.length == 0 ? ElementTypes.of(mirror) : mirror.elementTypes;
    this.address = address;
    snapshot = mirror.snapshot;
    inJavasOrder = snapshot;
    unsettled = proposal;
    strong = CollectionClasses.ownsItsItems(mirror.original) ? null : mirror.original;
  }

  /** Null if Java has let go of it. */
  @Nullable Object original() {
    Object original = strong;
    return original != null ? original : get();
  }

  /** For a mirror that Python has put into another collection, where Java must have one again. */
  Object originalOrCopy() {
    Object original = original();
    if (original == null) {
      original = codec.create();
      codec.py2jy(original, new Object[0], wholeSnapshot());
      strong = original;
    }
    return original;
  }

  /** The link as a mirror of an operation. Call it with the original's monitor. */
  Mirror open(Object original) {
    return open(original, wholeSnapshot());
  }

  /** As {@link #open(Object)}, for the part at these positions of that version's snapshot. */
  Mirror open(Object original, int version, int[] positions) {
    // Only the whole tells what Java keeps in it. Parts leave that as it is.
    elementTypes = edited == null ? ElementTypes.of(open(original)) : elementTypes;
    Mirror part = open(original, new Object[positions.length]);
    part.positions = positions;
    synchronized (this) {
      List<@Nullable Object> items = edited != null ? edited : Arrays.asList(snapshot);
      for (int i = 0; i < positions.length && isAt(version); i++) {
        part.snapshot[i] = items.get(positions[i]);
      }
    }
    return part;
  }

  private Mirror open(Object original, @Nullable Object[] snapshot) {
    Mirror mirror = new Mirror(codec, original, 0);
    mirror.link = this;
    mirror.version = version;
    mirror.snapshot = snapshot;
    mirror.depth = depth;
    mirror.declared = declared;
    mirror.elementTypes = elementTypes;
    return mirror;
  }

  /** Call it with the original's monitor. */
  boolean isAt(int version) {
    return this.version == version;
  }

  /** Takes the mirror's snapshot as the next version. Call it with the original's monitor. */
  synchronized void advance(Mirror mirror, @Nullable Proposal proposal) {
    if (mirror.positions == null) {
      replaceSnapshot(mirror.snapshot);
    } else {
      putPart(mirror.positions, Arrays.asList(mirror.snapshot));
    }
    elementTypes = mirror.elementTypes;
    version = mirror.version + 1;
    unsettled = proposal;
  }

  private void replaceSnapshot(@Nullable Object[] items) {
    snapshot = items;
    inJavasOrder = items;
    edited = null;
  }

  private void putPart(int[] positions, List<@Nullable Object> part) {
    List<@Nullable Object> items = edited;
    if (items == null) {
      items = new ArrayList<>(Arrays.asList(snapshot));
      edited = items;
    }
    for (int i = 0; i < positions.length; i++) {
      items.set(positions[i], part.get(i));
    }
    items.addAll(part.subList(positions.length, part.size()));
  }

  private synchronized @Nullable Object[] wholeSnapshot() {
    if (edited != null) {
      replaceSnapshot(edited.toArray());
    }
    return snapshot;
  }

  /** Records that the change to this version has failed. Call it with the original's monitor. */
  void fail(RuntimeException reason) {
    failure = reason;
    failedVersion = version;
    isBehind = true;
  }

  /** Call it with the original's monitor. */
  @Nullable RuntimeException failureAt(int version) {
    return version == failedVersion ? failure : null;
  }

  /** The items, for a look that needs no lock. */
  @Nullable Object[] items() {
    return edited == null ? inJavasOrder : wholeSnapshot();
  }

  /** Records that Java has only reordered the items. Call it with the original's monitor. */
  void reorder(@Nullable Object[] items) {
    inJavasOrder = items;
  }

  synchronized boolean isSettled() {
    return unsettled == null;
  }

  synchronized int scope() {
    return scope;
  }

  /** It takes effect in the core when the link is next settled. */
  synchronized void moveTo(int next) {
    Object original = original();
    scope = next;
    stamp++;
    if (next != Scope.KEPT || original == null) {
      strong = original;
      return;
    } else if (CollectionClasses.isUnmodifiable(original)) {
      scope = Scope.NONE;
    }
    // What replaces a dead original is not the referent.
    strong = refersTo(original) && CollectionClasses.ownsItsItems(original) ? null : original;
  }

  /** Ends the links whose originals have been collected. */
  public static void endDropped(Interpreter interpreter, List<Link> links) {
    links.removeIf(link -> link.original() != null);
    links.forEach(link -> link.moveTo(Scope.NONE));
    settle(interpreter, links, null);
  }

  /**
   * Tells the core each link's scope and version. Any thread may do so at any time.
   *
   * @param finished a list of proposals that is of no more use afterwards
   */
  static void settle(Interpreter interpreter, List<Link> links, @Nullable PyObject finished) {
    @Nullable Proposal[] sent = new Proposal[links.size()];
    try (Request request = Request.unsynchronised(interpreter.common)) {
      request.write(finished);
      request.putInt(sent.length);
      for (int i = 0; i < sent.length; i++) {
        sent[i] = links.get(i).writeState(request);
      }
      request.send(Op.SETTLE, Want.VALUE);
    }
    for (int i = 0; i < sent.length; i++) {
      links.get(i).forget(sent[i]);
    }
  }

  void writeName(Encoder out) {
    out.writeOpaque(this);
    out.putLong(address);
  }

  private @Nullable Proposal writeState(Encoder out) {
    writeName(out);
    Proposal proposal;
    synchronized (this) {
      proposal = unsettled;
      out.putInt(scope);
      out.putInt(stamp);
    }
    out.putInt(proposal == null ? -1 : proposal.place());
    if (proposal != null) {
      out.putInt(proposal.version());
      out.writeObject(proposal.list());
    }
    return proposal;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the lists would call Python.
  private synchronized void forget(@Nullable Proposal settled) {
    if (unsettled == settled) {
      unsettled = null;
    }
  }
}
