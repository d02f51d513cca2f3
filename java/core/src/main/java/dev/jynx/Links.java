package dev.jynx;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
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

  /** What each linked name was set to. */
  private final Map<String, Object> roots = new HashMap<>();

  private final Mirrors mirrors = new Mirrors();

  /** The core's copy of the table of mirrors. */
  private @Nullable PyObject table;

  private boolean mayHaveStrays;

  Links(Namespace namespace, PyObject module) {
    this.namespace = namespace;
    this.module = module;
  }

  void bind(String name, @Nullable Object value) {
    if (!(Codecs.of(value) instanceof MirrorCodec || value instanceof PyTuple)) {
      namespace.callForValue("jynx._namespace", "bind", module, name, value);
      return;
    }
    lock.lock();
    try {
      if (namespace.links != null) {
        exchange();
      }
      if (table == null) {
        table = Namespace.NONE.call("jynx._native", "Links", module);
      }
      int known = mirrors.size();
      try (Request request = request()) {
        request.add(name).add(value).send(Op.LINK, Want.VALUE);
      } catch (RuntimeException | Error e) {
        mirrors.truncate(known);
        throw e;
      }
      roots.put(name, Objects.requireNonNull(value));
      mayHaveStrays = true;
      prune();
    } finally {
      lock.unlock();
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
    if (table == null) {
      return;
    }
    try {
      collect();
      prune();
      for (int number = 0, known = mirrors.size(); number < known; number++) {
        if (mirrors.get(number).jyCheck()) {
          refresh(mirrors.get(number));
        }
      }
    } catch (RuntimeException e) {
      mayHaveStrays = true;
      throw e;
    } finally {
      prune();
    }
  }

  private Request request() {
    Request request = Request.unsynchronised(namespace);
    request.useMirrors(mirrors);
    return request.add(table);
  }

  private void collect() {
    try (Request request = request()) {
      Decoder reply = request.send(Op.COLLECT, Want.VALUE);
      for (Object rebound : reply.readItems()) {
        roots.remove(rebound);
        mayHaveStrays = true;
      }
      mayHaveStrays |= WriteBack.apply(reply, mirrors);
    }
  }

  private void refresh(Mirror mirror) {
    int known = mirrors.size();
    mayHaveStrays = true;
    // Until it has arrived whole, the two sides may differ.
    mirror.severed = true;
    try (Request request = request()) {
      request.add(mirror.number).writeContents(mirror);
      request.send(Op.REFRESH, Want.VALUE);
      if (request.isAbsent()) {
        throw mirror.conflict();
      }
      mirror.severed = false;
    } finally {
      if (mirror.severed) {
        mirrors.truncate(known);
      }
    }
  }

  /** Forgets the mirrors that no linked global reaches any longer. */
  private void prune() {
    if (!mayHaveStrays) {
      return;
    }
    mayHaveStrays = false;
    BitSet reached = reached();
    List<Object> strays = new ArrayList<>();
    for (int i = reached.nextClearBit(0); i < mirrors.size(); i = reached.nextClearBit(i + 1)) {
      strays.add(i);
    }
    if (!strays.isEmpty()) {
      try (Request request = request()) {
        request.add(Py.tuple(strays.toArray())).send(Op.PRUNE, Want.VALUE);
      }
      mirrors.retain(reached);
    }
    namespace.links = reached.isEmpty() ? null : this;
    if (reached.isEmpty()) {
      discard();
    }
  }

  private BitSet reached() {
    BitSet reached = new BitSet();
    List<@Nullable Object> pending = new ArrayList<>(roots.values());
    while (!pending.isEmpty()) {
      Object next = pending.remove(pending.size() - 1);
      Mirror mirror = Codecs.of(next) instanceof MirrorCodec ? mirrors.find(next, 0) : null;
      if (next instanceof PyTuple tuple) {
        pending.addAll(tuple.carriedItems());
      } else if (mirror != null && !mirror.severed && !reached.get(mirror.number)) {
        reached.set(mirror.number);
        Collections.addAll(pending, mirror.snapshot);
      }
    }
    return reached;
  }

  private void discard() {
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
      if (table != null) {
        collect();
      }
    } finally {
      namespace.links = null;
      discard();
      lock.unlock();
    }
  }
}
