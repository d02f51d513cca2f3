package dev.jynx;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
@SuppressWarnings("LockOnNonEnclosingClassLiteral") // A slot and its absence change together.
final class CycleGraph {
  private static final int EXPOSED = 1;
  private static final int COUNTED = 2;

  /** The objects that are out of their slots, by identity hash. */
  private static final Map<Integer, Absent> ABSENT = new HashMap<>();

  private static final Map<Long, WeakReference<Node>> BY_HANDLE = new HashMap<>();

  private static volatile int weaklyReferenced;

  /** A Python object, or several that reach the same Java objects. */
  static final class Node {
    private static final Node[] NO_EDGES = {};

    private Node[] edges = NO_EDGES;

    /** The object of a stub, while it is out of its slot. */
    @SuppressWarnings("unused") // It is only here to be reachable.
    private @Nullable Object object;

    private @Nullable Absent absent;

    /** Links the nodes that a walk has still to visit. The last one has itself. */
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

    void restore() {
      Object object = get();
      clear();
      if (object != null) {
        JavaObjects.strengthen(slot, object);
      }
    }
  }

  /** A node that Python can get at without a handle, such as by a weak reference. */
  private record Exposed(int number, boolean counted, WeakReference<Node> node) {}

  private CycleGraph() {}

  /** How many objects the last pass had to leave alone for their weak references. */
  static int weaklyReferenced() {
    return weaklyReferenced;
  }

  /**
   * Takes a new graph while Python is frozen, and collects the heap if the request says so. Returns
   * the numbers of the exposed nodes that died. It throws nothing, since raising runs Python code.
   */
  static byte[] replace(Decoder request) {
    try {
      long address = (Long) Objects.requireNonNull(request.read());
      long bytes = (Long) Objects.requireNonNull(request.read());
      List<Exposed> exposed = install(Natives.viewMemory(address, (int) bytes));
      if (Boolean.TRUE.equals(request.read())) {
        Collector.collectJava();
      }
      return settle(exposed);
    } catch (OutOfMemoryError | StackOverflowError e) {
      strengthenAll();
      return new byte[0];
    }
  }

  private static List<Exposed> install(ByteBuffer description) {
    LongBuffer words = description.order(ByteOrder.nativeOrder()).asLongBuffer();
    Node[] nodes = new Node[(int) words.get()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = new Node();
    }
    List<Exposed> exposed = new ArrayList<>();
    List<Node> alive = new ArrayList<>();
    synchronized (JavaObjects.class) {
      strengthenAll();
      for (int number = 0; number < nodes.length; number++) {
        Node node = nodes[number];
        if (!weaken(node, (int) words.get(), words.get())) {
          alive.add(node);
        }
        long flags = words.get();
        if ((flags & EXPOSED) != 0) {
          exposed.add(new Exposed(number, (flags & COUNTED) != 0, new WeakReference<>(node)));
        }
        node.edges = new Node[(int) words.get()];
        for (int i = 0; i < node.edges.length; i++) {
          node.edges[i] = nodes[(int) words.get()];
        }
      }
      while (words.hasRemaining()) {
        attach(words.get(), nodes[(int) words.get()], alive);
      }
      strengthenEach(alive);
    }
    return exposed;
  }

  /** False if the object is on its way to Python, which will then have its stub again. */
  private static boolean weaken(Node node, int slot, long received) {
    Object object = slot < 0 ? null : JavaObjects.peek(slot);
    if (object == null) {
      return true;
    }
    // The way back is recorded first, so that running out of memory here loses nothing.
    int hash = System.identityHashCode(object);
    node.absent = new Absent(object, slot, node, ABSENT.get(hash));
    node.object = object;
    ABSENT.put(hash, node.absent);
    return JavaObjects.weaken(slot, received);
  }

  private static void attach(long id, Node node, List<Node> alive) {
    Handle handle = Handle.withId(id);
    PyObject peer = handle == null ? null : handle.get();
    if (handle == null) {
      // It is on its way to Java, or another class loader has it.
      alive.add(node);
    } else if (peer != null) {
      peer.reaches = node;
      BY_HANDLE.put(id, new WeakReference<>(node));
    }
  }

  private static byte[] settle(List<Exposed> exposed) {
    ByteBuffer dead =
        ByteBuffer.allocate(Integer.BYTES * exposed.size()).order(ByteOrder.nativeOrder());
    int counted = 0;
    List<Node> alive = new ArrayList<>();
    for (Exposed each : exposed) {
      Node node = each.node().get();
      if (node == null) {
        dead.putInt(each.number());
      } else {
        alive.add(node);
        counted += each.counted() ? 1 : 0;
      }
    }
    synchronized (JavaObjects.class) {
      strengthenEach(alive);
    }
    weaklyReferenced = counted;
    return Arrays.copyOf(dead.array(), dead.position());
  }

  /** Called before Python uses or releases a handle that a pass has marked. */
  static void strengthenFrom(long handle) {
    synchronized (JavaObjects.class) {
      WeakReference<Node> known = BY_HANDLE.get(handle);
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
  static void strengthenIfWeak(Object object) {
    Absent absent = ABSENT.isEmpty() ? null : ABSENT.get(System.identityHashCode(object));
    for (; absent != null; absent = absent.sameHash) {
      if (absent.refersTo(object)) {
        absent.restore();
        Node node = absent.node.get();
        if (node != null) {
          strengthen(node);
        }
      }
    }
  }

  /** It allocates nothing, since a walk that ended half-way would lose live objects. */
  private static void strengthen(Node start) {
    start.nextPending = start;
    for (Node pending = start; pending != null; ) {
      Node node = pending;
      pending = node.nextPending == node ? null : node.nextPending;
      if (node.absent != null) {
        node.absent.restore();
      }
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

  private static void strengthenEach(List<Node> nodes) {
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

  private static void strengthenAll() {
    synchronized (JavaObjects.class) {
      for (Absent first : ABSENT.values()) {
        for (Absent absent = first; absent != null; absent = absent.sameHash) {
          absent.restore();
        }
      }
      for (WeakReference<Node> known : BY_HANDLE.values()) {
        Node node = known.get();
        if (node != null) {
          empty(node);
        }
      }
      ABSENT.clear();
      BY_HANDLE.clear();
    }
  }
}
