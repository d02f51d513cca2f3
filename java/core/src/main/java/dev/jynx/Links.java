package dev.jynx;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A namespace's globals that are mirrors, kept in step around each of its operations. */
final class Links {
  private final Namespace namespace;
  private final PyObject module;
  private final ReentrantLock lock = new ReentrantLock();

  /** The mirror that each linked name was set to, or those in its tuple. */
  private final Map<String, List<Mirror>> roots = new HashMap<>();

  private final Mirrors mirrors = new Mirrors();

  /** The core's copy of the table of mirrors. */
  private @Nullable PyObject table;

  private boolean mayHaveStrays;

  Links(Namespace namespace, PyObject module) {
    this.namespace = namespace;
    this.module = module;
  }

  void bind(String name, @Nullable Object value) {
    if (!(Codecs.of(value) instanceof MirrorCodec
        || value instanceof PyTuple
        || Dialects.own(value))) {
      namespace.callForValue("jynx._namespace", "bind", module, name, value);
      return;
    } else if (lock.isHeldByCurrentThread()) {
      throw new IllegalStateException(
          "A global cannot be linked while the linked globals are being synchronised.");
    }
    lock.lock();
    try {
      exchange();
      link(name, value);
    } finally {
      lock.unlock();
    }
  }

  private void link(String name, @Nullable Object value) {
    if (table == null) {
      table = Namespace.NONE.call("jynx._native", "Links", module);
    }
    int known = mirrors.size();
    mayHaveStrays = true;
    try (Request request = request()) {
      request.add(name).add(value).send(Op.LINK, Want.VALUE);
      roots.put(name, mirrors.among(new Object[] {value}));
    } catch (RuntimeException | Error e) {
      mirrors.truncate(known);
      throw e;
    } finally {
      prune();
    }
  }

  /** Takes each side's changes to the other. */
  void synchronise() {
    // Writing back can call Python, as when a key is a PyObject.
    if (lock.isHeldByCurrentThread()) {
      return;
    }
    lock.lock();
    try {
      exchange();
    } finally {
      lock.unlock();
    }
  }

  private void exchange() {
    try {
      collect();
      prune();
      for (int number = 0, known = mirrors.size(); number < known; number++) {
        Mirror mirror = mirrors.get(number);
        if (jyCheck(mirror)) {
          refresh(mirror);
        }
      }
    } finally {
      prune();
    }
  }

  private Request request() {
    Request request = Request.unsynchronised(namespace);
    request.useMirrors(mirrors);
    return request.add(Objects.requireNonNull(table));
  }

  /** Takes Python's changes, and unlinks the names that it has rebound. */
  private void collect() {
    // A sync that ran out of stack may have left this undone.
    prune();
    if (table == null) {
      return;
    }
    WriteBack changes;
    boolean isAnswered = false;
    try (Request request = request()) {
      Decoder reply = request.send(Op.COLLECT, Want.VALUE);
      isAnswered = true;
      for (Object rebound : reply.readItems()) {
        mayHaveStrays |= roots.remove(rebound) != null;
      }
      changes = WriteBack.read(reply, mirrors);
    } catch (RuntimeException | Error e) {
      // The core's snapshots may have moved on without Java's.
      if (isAnswered || !(e instanceof StackOverflowError)) {
        discard();
      }
      throw e;
    }
    if (changes != null) {
      mayHaveStrays = true;
      changes.apply();
    }
  }

  /** A collection that cannot be read, such as a stale sublist, fails one operation and no more. */
  private boolean jyCheck(Mirror mirror) {
    try {
      return mirror.codec.jyCheck(mirror.original, mirror.snapshot, true);
    } catch (RuntimeException e) {
      mirror.severed = true;
      mayHaveStrays = true;
      throw e;
    }
  }

  private void refresh(Mirror mirror) {
    int known = mirrors.size();
    Shape shape = Shape.of(mirror, mirrors);
    @Nullable Object[] before = mirror.snapshot;
    boolean hasArrived = false;
    mayHaveStrays = true;
    mirror.severed = true;
    try (Request request = request()) {
      request.add(mirror.number).writeContents(mirror);
      request.send(Op.REFRESH, Want.VALUE);
      // If another thread has just changed it in Python, the next collect finds both changes.
      hasArrived = !request.isAbsent();
      mirror.severed = false;
    } finally {
      if (hasArrived) {
        shape.outdate();
      } else {
        mirror.snapshot = before;
        mirrors.truncate(known);
      }
    }
  }

  /** Forgets the mirrors that no linked global reaches any longer. */
  private void prune() {
    if (!mayHaveStrays) {
      return;
    }
    severHolders();
    roots.values().removeIf(Links::isUnlinked);
    if (roots.isEmpty()) {
      discard();
      return;
    }
    namespace.links = this;
    BitSet reached = reached();
    List<Object> strays = new ArrayList<>();
    for (int i = reached.nextClearBit(0); i < mirrors.size(); i = reached.nextClearBit(i + 1)) {
      strays.add(i);
    }
    if (!strays.isEmpty()) {
      try (Request request = request()) {
        request.add(Py.tuple(strays.toArray())).send(Op.PRUNE, Want.VALUE);
        mirrors.retain(reached);
      }
    }
    mayHaveStrays = false;
  }

  private static boolean isUnlinked(List<Mirror> root) {
    root.removeIf(mirror -> mirror.severed);
    return root.isEmpty();
  }

  /** Refreshing a collection would replace Python's version of a severed one inside it. */
  private void severHolders() {
    Deque<Mirror> severed = new ArrayDeque<>();
    for (int number = 0; number < mirrors.size(); number++) {
      if (mirrors.get(number).severed) {
        severed.add(mirrors.get(number));
      }
    }
    Map<Mirror, List<Mirror>> holders = severed.isEmpty() ? Map.of() : mirrors.holders();
    while (!severed.isEmpty()) {
      for (Mirror holder : holders.getOrDefault(severed.remove(), List.of())) {
        if (!holder.severed) {
          holder.severed = true;
          severed.add(holder);
        }
      }
    }
  }

  private BitSet reached() {
    BitSet reached = new BitSet();
    Deque<Mirror> pending = new ArrayDeque<>();
    for (List<Mirror> root : roots.values()) {
      pending.addAll(root);
    }
    while (!pending.isEmpty()) {
      Mirror mirror = pending.remove();
      if (!reached.get(mirror.number)) {
        reached.set(mirror.number);
        pending.addAll(mirrors.among(mirror.snapshot));
      }
    }
    return reached;
  }

  private void discard() {
    namespace.links = null;
    mayHaveStrays = false;
    roots.clear();
    mirrors.truncate(0);
    PyObject unused = table;
    table = null;
    if (unused != null) {
      unused.close();
    }
  }

  /** Takes Python's last changes, and unlinks everything. */
  void close() {
    lock.lock();
    try {
      try {
        collect();
      } finally {
        discard();
      }
    } finally {
      lock.unlock();
    }
  }
}
