package dev.jynx.internal.refs;

import dev.jynx.PyObject;
import dev.jynx.internal.wire.Protocol;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Repeats on Java's heap how Python objects that only Java holds reach Java objects.
 *
 * <p>Those Java objects leave their slots, and the peers hold them through {@link Node}s instead.
 * So Java's collector sees the whole of a cycle, and frees nothing that a live peer reaches. Before
 * Python can touch such an object again, it goes back into its slot.
 *
 * <p>All of it is guarded by the lock of {@link JavaObjects}.
 */
public final class CycleGraph {
  private static final int SMALLEST_PART = 16;

  private final JavaObjects objects;
  private final Handles handles;

  /** The objects that are out of their slots, by identity hash. */
  private final Map<Integer, Absent> byHash = new HashMap<>();

  private final Map<Long, WeakReference<Node>> byHandle = new HashMap<>();

  private volatile int weaklyReferenced;

  /** Only a peer can hold its node, since the table holds every handle. */
  public interface Peers {
    void hang(PyObject peer, Node node);
  }

  /** A Python object, or several that reach the same Java objects. */
  public static final class Node {
    private static final Node[] NO_EDGES = {};

    private Node[] edges = NO_EDGES;

    /** The object of a stub, while it is out of its slot. */
    @SuppressWarnings("unused") // It is only here to be reachable.
    private @Nullable Object object;

    private @Nullable Absent absent;

    /** Whether its object stays in its slot, for lack of room. */
    private boolean isLeftOut;

    /** Chains the nodes that a walk has still to visit. The last one has itself. */
    private @Nullable Node nextPending;
  }

  private static final class Absent extends WeakReference<Object> {
    final int slot;
    final WeakReference<Node> node;
    final @Nullable Absent sameHash;

    Absent(Object object, int slot, Node node, @Nullable Absent sameHash) {
      super(object);
      this.slot = slot;
      this.node = new WeakReference<>(node);
      this.sameHash = sameHash;
    }

    void restore(JavaObjects objects) {
      Object object = get();
      clear();
      if (object != null) {
        objects.strengthen(slot, object);
      }
    }
  }

  /** A node that Python can get at without a handle, such as by a weak reference. */
  private record Exposed(int number, boolean counted, WeakReference<Node> node) {}

  CycleGraph(JavaObjects objects, Handles handles) {
    this.objects = objects;
    this.handles = handles;
  }

  /** How many objects the last pass had to leave alone for their weak references. */
  public int weaklyReferenced() {
    return weaklyReferenced;
  }

  /**
   * Takes a new graph while Python is frozen, and collects the heap if asked to. Returns the
   * numbers of the exposed nodes that died. If it fails, call {@link #strengthenAll}.
   */
  public byte[] replace(ByteBuffer description, boolean collectNow, Peers peers) {
    LongBuffer words = description.order(ByteOrder.nativeOrder()).asLongBuffer();
    List<Node> alive = new ArrayList<>();
    // Strengthening empties nodes, so it must wait: an exposed one behind them would seem dead.
    synchronized (objects) {
      List<Exposed> exposed = install(words, alive, peers);
      try {
        if (collectNow) {
          JavaHeap.collect();
        }
        return settle(exposed, alive);
      } finally {
        strengthenEach(alive);
      }
    }
  }

  /**
   * If the heap has no room for the graph, freeing a part of the cycles makes room for the rest.
   */
  private List<Exposed> install(LongBuffer words, List<Node> alive, Peers peers) {
    strengthenAll();
    Node[] nodes = new Node[(int) words.get()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = new Node();
    }
    words.mark();
    for (int share = nodes.length; ; share /= 2) {
      try {
        return connect(nodes, share, words.reset(), alive, peers);
      } catch (OutOfMemoryError | StackOverflowError e) {
        // Live objects are out of their slots, and only this array holds them.
        for (Node node : nodes) {
          restore(node);
          empty(node);
        }
        byHash.clear();
        byHandle.clear();
        alive.clear();
        if (share <= nodes.length / SMALLEST_PART) {
          throw e;
        }
      }
    }
  }

  /** Only the first {@code share} nodes give up their objects. */
  private List<Exposed> connect(
      Node[] nodes, int share, LongBuffer words, List<Node> alive, Peers peers) {
    List<Exposed> exposed = new ArrayList<>();
    for (int number = 0; number < nodes.length; number++) {
      Node node = nodes[number];
      int slot = (int) words.get();
      long received = words.get();
      node.isLeftOut = slot >= 0 && number >= share;
      if (node.isLeftOut || !weaken(node, slot, received)) {
        alive.add(node);
      }
      long flags = words.get();
      if ((flags & Protocol.EXPOSED) != 0) {
        exposed.add(
            new Exposed(number, (flags & Protocol.COUNTED) != 0, new WeakReference<>(node)));
      }
      node.edges = new Node[(int) words.get()];
      for (int i = 0; i < node.edges.length; i++) {
        node.edges[i] = nodes[(int) words.get()];
      }
    }
    while (words.hasRemaining()) {
      long id = words.get();
      Node node = nodes[(int) words.get()];
      if (!node.isLeftOut) {
        attach(id, node, alive, peers);
      }
    }
    return exposed;
  }

  /** False if the object is on its way to Python, which will then have its stub again. */
  private boolean weaken(Node node, int slot, long received) {
    Object object = slot < 0 ? null : objects.peek(slot);
    if (object == null) {
      return true;
    }
    // The way back is recorded first, so that running out of memory here loses nothing.
    int hash = System.identityHashCode(object);
    node.absent = new Absent(object, slot, node, byHash.get(hash));
    node.object = object;
    byHash.put(hash, node.absent);
    return objects.weaken(slot, received);
  }

  private void attach(long id, Node node, List<Node> alive, Peers peers) {
    Handle handle = handles.withId(id);
    PyObject peer = handle == null ? null : handle.get();
    if (peer != null) {
      peers.hang(peer, node);
      byHandle.put(id, new WeakReference<>(node));
    } else if (handle == null || handles.withId(id) == null) {
      // It is on its way to Java, another class loader has it, or it has just been closed.
      alive.add(node);
    }
  }

  private byte[] settle(List<Exposed> exposed, List<Node> alive) {
    ByteBuffer dead =
        ByteBuffer.allocate(Integer.BYTES * exposed.size()).order(ByteOrder.nativeOrder());
    int counted = 0;
    for (Exposed each : exposed) {
      Node node = each.node().get();
      if (node == null) {
        dead.putInt(each.number());
      } else {
        alive.add(node);
        counted += each.counted() ? 1 : 0;
      }
    }
    weaklyReferenced = counted;
    return Arrays.copyOf(dead.array(), dead.position());
  }

  /** Called before Python uses or releases a handle that a pass has marked. */
  public void strengthenFrom(long handle) {
    synchronized (objects) {
      WeakReference<Node> known = byHandle.get(handle);
      Node node = known == null ? null : known.get();
      if (node != null) {
        strengthen(node);
      } else {
        // What the dead peer reached is not known any more, and a finaliser may keep any of it.
        strengthenAll();
      }
    }
  }

  /** Called before an object is sent, with the lock held. */
  void strengthenIfWeak(Object object) {
    Absent absent = byHash.isEmpty() ? null : byHash.get(System.identityHashCode(object));
    for (; absent != null; absent = absent.sameHash) {
      if (absent.refersTo(object)) {
        absent.restore(objects);
        Node node = absent.node.get();
        if (node != null) {
          strengthen(node);
        }
      }
    }
  }

  /** It allocates nothing, since a walk that ended half-way would lose live objects. */
  private void strengthen(Node start) {
    start.nextPending = start;
    for (Node pending = start; pending != null; ) {
      Node node = pending;
      pending = node.nextPending == node ? null : node.nextPending;
      restore(node);
      for (Node next : node.edges) {
        if (next.nextPending == null) {
          next.nextPending = pending == null ? next : pending;
          pending = next;
        }
      }
      node.nextPending = null;
      empty(node);
    }
  }

  private void restore(Node node) {
    if (node.absent != null) {
      node.absent.restore(objects);
    }
  }

  private void strengthenEach(List<Node> nodes) {
    for (int i = 0; i < nodes.size(); i++) {
      strengthen(nodes.get(i));
    }
  }

  /** An empty node holds nothing alive, and ends any later walk. */
  private static void empty(Node node) {
    node.edges = Node.NO_EDGES;
    node.object = null;
    node.absent = null;
  }

  /** Puts every object back into its slot. */
  public void strengthenAll() {
    synchronized (objects) {
      for (Absent first : byHash.values()) {
        for (Absent absent = first; absent != null; absent = absent.sameHash) {
          absent.restore(objects);
        }
      }
      for (WeakReference<Node> known : byHandle.values()) {
        Node node = known.get();
        if (node != null) {
          empty(node);
        }
      }
      byHash.clear();
      byHandle.clear();
    }
  }
}
