package dev.jynx.internal.refs;

import dev.jynx.PyObject;
import dev.jynx.internal.wire.Protocol;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Repeats on Java's heap how Python objects that only Java holds reach Java objects.
 *
 * <p>Those Java objects leave their slots, and the peers hold them through {@link Node}s instead.
 * So Java's collector sees the whole of a cycle, and frees nothing that a live peer reaches. Before
 * Python can touch such an object again, it goes back into its slot. The others stay out, since
 * Java's collector may take long to come to them.
 *
 * <p>All of it is guarded by the lock of {@link JavaObjects}.
 */
public final class CycleGraph {
  /** What a node takes of Java's heap is about this for each word that describes it. */
  private static final int BYTES_PER_WORD = 24;

  private static final int MOST_PARTS = 64;
  private static final AbsentObjects NONE_ABSENT = new AbsentObjects(0);

  private final JavaObjects objects;
  private final Handles handles;

  private AbsentObjects absent = NONE_ABSENT;

  /** At each handle's index, which is the low half of its id. */
  private @Nullable Trace[] byHandle = Trace.NO_EDGES;

  private int passes;
  private volatile boolean isPartial;
  private volatile int weaklyReferenced;
  private volatile int leftPinned;

  /** Only a peer can hold its node, since the table holds every handle. */
  public interface Peers {
    void hang(PyObject peer, Node node);
  }

  /** A Python object, or several that reach the same Java objects. */
  public static final class Node {
    private final Trace trace = new Trace(this);

    @SuppressWarnings("unused") // It and the next are only here to be reachable.
    private Node @Nullable [] edges;

    @SuppressWarnings("unused")
    private @Nullable Object object;
  }

  /** A node that Python can get at without a handle, such as by a weak reference. */
  private record Exposed(int number, boolean counted, Trace trace) {}

  CycleGraph(JavaObjects objects, Handles handles) {
    this.objects = objects;
    this.handles = handles;
  }

  /** Whether the heap had room for only a part of the last graph. */
  public boolean isPartial() {
    return isPartial;
  }

  /** How many objects the last pass had to leave alone for their weak references. */
  public int weaklyReferenced() {
    return weaklyReferenced;
  }

  /** How many objects the last pass left in their slots. */
  public int leftPinned() {
    return leftPinned;
  }

  /**
   * Takes a new graph while Python is frozen, and collects the heap if asked to. Returns the
   * numbers of the exposed nodes that died.
   */
  public byte[] replace(ByteBuffer description, boolean collectNow, Peers peers) {
    return replace(description, collectNow, peers, JavaHeap::roomFor);
  }

  /** As above, with a way to ask how many of the wanted bytes the heap can spare. */
  byte[] replace(ByteBuffer description, boolean collectNow, Peers peers, LongUnaryOperator room) {
    LongBuffer words = description.order(ByteOrder.nativeOrder()).asLongBuffer();
    // Strengthening empties nodes, so it must wait: an exposed one behind them would seem dead.
    synchronized (objects) {
      Part part = install(words, peers, room);
      boolean isSettled = false;
      try {
        if (collectNow) {
          JavaHeap.collect();
        }
        byte[] dead = settle(part);
        isSettled = true;
        leftPinned = objects.pinned();
        return dead;
      } finally {
        if (!isSettled) {
          strengthenAll();
        }
        Reference.reachabilityFence(part);
      }
    }
  }

  /**
   * If the heap has no room for the graph, freeing a part of the cycles makes room for the rest.
   * Each pass takes another part, since one may be all alive.
   */
  private Part install(LongBuffer words, Peers peers, LongUnaryOperator room) {
    strengthenAll();
    long wanted = (long) BYTES_PER_WORD * words.remaining();
    int parts =
        (int) Math.min(MOST_PARTS, 1 + (wanted - 1) / Math.max(1, room.applyAsLong(wanted)));
    isPartial = parts > 1;
    int count = (int) words.get();
    int size = (count + parts - 1) / parts;
    Part part = new Part(Math.floorMod(passes++, parts) * size);
    part.connect(count, size, words, peers);
    return part;
  }

  /** Nodes with consecutive numbers. What the others lead to counts as alive. */
  private final class Part {
    final List<Node> alive = new ArrayList<>();
    final List<Exposed> exposed = new ArrayList<>();
    private final int first;
    private final Node outside = new Node();

    Part(int first) {
      this.first = first;
    }

    void connect(int count, int size, LongBuffer words, Peers peers) {
      Node[] nodes = new Node[size];
      Arrays.setAll(nodes, i -> new Node());
      boolean isConnected = false;
      try {
        absent = new AbsentObjects(size);
        for (int number = 0; number < count; number++) {
          readNode(number, nodes, words);
        }
        while (words.hasRemaining()) {
          long id = words.get();
          Node node = at(words.get(), nodes);
          if (node != outside) {
            attach(id, node, peers);
          }
        }
        isConnected = true;
      } finally {
        if (!isConnected) {
          strengthenAll();
        }
        // Until here, live objects are out of their slots and only this array holds them.
        Reference.reachabilityFence(nodes);
      }
    }

    private Node at(long number, Node[] nodes) {
      return number >= first && number - first < nodes.length
          ? nodes[(int) number - first]
          : outside;
    }

    private void readNode(int number, Node[] nodes, LongBuffer words) {
      Node node = at(number, nodes);
      int slot = (int) words.get();
      long received = words.get();
      long flags = words.get();
      int edgeCount = (int) words.get();
      if (node == outside) {
        for (int i = 0; i < edgeCount; i++) {
          Node target = at(words.get(), nodes);
          if (target != outside) {
            alive.add(target);
          }
        }
        return;
      }
      if (edgeCount > 0) {
        Node[] edges = new Node[edgeCount];
        Trace[] traces = new Trace[edgeCount];
        for (int i = 0; i < edgeCount; i++) {
          edges[i] = at(words.get(), nodes);
          traces[i] = edges[i].trace;
        }
        node.edges = edges;
        node.trace.edges = traces;
      }
      if (!weaken(node, slot, received)) {
        alive.add(node);
      }
      if ((flags & Protocol.EXPOSED) != 0) {
        exposed.add(new Exposed(number, (flags & Protocol.COUNTED) != 0, node.trace));
      }
    }

    private void attach(long id, Node node, Peers peers) {
      if ((int) id >= byHandle.length) {
        byHandle = Arrays.copyOf(byHandle, Math.max((int) id + 1, 2 * byHandle.length));
      }
      byHandle[(int) id] = node.trace;
      Handle handle = handles.withId(id);
      PyObject peer = handle == null ? null : handle.get();
      if (peer != null) {
        peers.hang(peer, node);
      } else if (handle == null || handles.withId(id) == null) {
        // It is on its way to Java, another class loader has it, or it has just been closed.
        alive.add(node);
      }
    }
  }

  /** False if the object is on its way to Python, which will then have its stub again. */
  private boolean weaken(Node node, int slot, long received) {
    Object object = slot < 0 ? null : objects.peek(slot);
    if (object == null) {
      return true;
    }
    // The way back is recorded first, so that running out of memory here loses nothing.
    node.trace.absent = absent.add(object, slot, node.trace);
    node.object = object;
    return objects.weaken(slot, received);
  }

  /** Strengthens what is alive, and lists the exposed nodes that are not. */
  private byte[] settle(Part part) {
    ByteBuffer dead =
        ByteBuffer.allocate(Integer.BYTES * part.exposed.size()).order(ByteOrder.nativeOrder());
    int counted = 0;
    for (Exposed each : part.exposed) {
      Node node = each.trace().get();
      if (node == null) {
        dead.putInt(each.number());
      } else {
        part.alive.add(node);
        counted += each.counted() ? 1 : 0;
      }
    }
    weaklyReferenced = counted;
    for (Node node : part.alive) {
      strengthen(node.trace);
    }
    return Arrays.copyOf(dead.array(), dead.position());
  }

  /** Called before Python uses or releases handles that a pass has marked. */
  public void strengthenFrom(ByteBuffer ids) {
    ids.order(ByteOrder.nativeOrder());
    synchronized (objects) {
      while (ids.hasRemaining()) {
        int index = (int) ids.getLong();
        // A mark may be from an earlier pass.
        if (index < byHandle.length) {
          strengthenFromHandleAt(index);
        }
      }
    }
  }

  private void strengthenFromHandleAt(int index) {
    Trace trace = byHandle[index];
    if (trace != null) {
      strengthen(trace);
      byHandle[index] = null;
    }
  }

  /** Called before an object is sent, with the lock held. */
  void strengthenIfWeak(Object object) {
    for (Trace trace; (trace = absent.find(object)) != null; ) {
      strengthen(trace);
    }
  }

  /** Puts every object back into its slot. */
  private void strengthenAll() {
    for (int bucket = 0; bucket < absent.bucketCount(); bucket++) {
      for (Trace trace; (trace = absent.firstIn(bucket)) != null; ) {
        strengthen(trace);
      }
    }
    for (int index = 0; index < byHandle.length; index++) {
      strengthenFromHandleAt(index);
    }
    absent = NONE_ABSENT;
    byHandle = Trace.NO_EDGES;
  }

  /** It allocates nothing, so that it works in a full heap. */
  private void strengthen(Trace start) {
    start.chainReached();
    try {
      for (Trace trace = start; trace != null; trace = trace.nextReached()) {
        restore(trace);
      }
      // Only now, since a node may be all that keeps the objects behind it alive.
      for (Trace trace = start; trace != null; trace = trace.nextReached()) {
        empty(trace);
      }
    } finally {
      start.unchain();
    }
  }

  private void restore(Trace trace) {
    AbsentObjects.Entry entry = trace.absent;
    if (entry != null) {
      Object object = entry.get();
      if (object != null) {
        objects.strengthen(entry.slot, object);
      }
      absent.remove(entry);
      trace.absent = null;
    }
  }

  /** An empty node holds nothing alive, and ends any later walk. */
  private static void empty(Trace trace) {
    trace.edges = Trace.NO_EDGES;
    Node node = trace.get();
    if (node != null) {
      node.edges = null;
      node.object = null;
    }
  }
}
