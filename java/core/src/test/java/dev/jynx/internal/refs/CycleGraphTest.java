package dev.jynx.internal.refs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.wire.Protocol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CycleGraphTest {
  private static final long HANDLE = 3;

  private final Handles handles = new Handles(new Signals());
  private final JavaObjects objects = new JavaObjects(handles);
  private final PyObject peer = Py.tuple();
  private final Handle handle = handles.add(peer, HANDLE);
  private final List<CycleGraph.Node> hung = new ArrayList<>();
  private final Object held = new Object();
  private final int slot = objects.send(held);

  private byte[] pass(CycleGraph.Peers peers, long... words) {
    ByteBuffer graph =
        ByteBuffer.allocate(Long.BYTES * words.length).order(ByteOrder.nativeOrder());
    graph.asLongBuffer().put(words);
    return objects.cycles.replace(graph, true, peers);
  }

  /** One stub, which the handle leads to. */
  private long[] oneStub(long flags) {
    return new long[] {1, slot, 1, flags, 0, HANDLE, 0};
  }

  @Test
  void anObjectIsOutOfItsSlotUntilItsHandleIsUsed() {
    pass((holder, node) -> hung.add(node), oneStub(0));
    assertEquals(0, objects.pinned());

    objects.cycles.strengthenFrom(HANDLE);

    assertSame(held, objects.get(slot));
  }

  @Test
  void whatAClosingHandleReachesStaysInItsSlot() {
    handles.claim(handle);

    pass((holder, node) -> {}, oneStub(0));

    assertSame(held, objects.get(slot));
  }

  @Test
  void aWeaklyReferencedObjectWhoseHandleIsOnItsWayIsNotDead() {
    handles.claim(handle);

    assertEquals(0, pass((holder, node) -> {}, oneStub(Protocol.EXPOSED)).length);
  }

  @Test
  void aWeaklyReferencedObjectWhosePeerIsGoneIsDead() {
    handle.clear();

    assertEquals(Integer.BYTES, pass((holder, node) -> {}, oneStub(Protocol.EXPOSED)).length);
  }

  @Test
  void aPassThatRunsOutOfMemoryLosesNoObjectAndTakesAPartOfTheGraph() {
    Object other = new Object();
    int otherSlot = objects.send(other);
    PyObject otherPeer = Py.tuple(1);
    handles.add(otherPeer, HANDLE + 1);
    CycleGraph.Peers withRoomForOne =
        (holder, node) -> {
          if (holder == otherPeer) {
            throw new OutOfMemoryError();
          }
          hung.add(node);
        };

    pass(withRoomForOne, 2, slot, 1, 0, 0, otherSlot, 1, 0, 0, HANDLE, 0, HANDLE + 1, 1);

    assertEquals(1, objects.pinned());
    assertSame(other, objects.get(otherSlot));
    objects.cycles.strengthenFrom(HANDLE);
    assertSame(held, objects.get(slot));
  }
}
