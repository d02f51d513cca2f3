package dev.jynx.internal.refs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.wire.Protocol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
  private final Object other = new Object();
  private final PyObject otherPeer = Py.tuple(1);

  private byte[] pass(CycleGraph.Peers peers, long... words) {
    return objects.cycles.replace(bytes(words), true, peers);
  }

  private static ByteBuffer bytes(long... words) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES * words.length).order(ByteOrder.nativeOrder());
    bytes.asLongBuffer().put(words);
    return bytes;
  }

  /** Two stubs, each with a handle. */
  private long[] twoStubs() {
    handles.add(otherPeer, HANDLE + 1);
    return new long[] {2, slot, 1, 0, 0, objects.send(other), 1, 0, 0, HANDLE, 0, HANDLE + 1, 1};
  }

  /** One stub, which the handle leads to. */
  private long[] oneStub(long flags) {
    return new long[] {1, slot, 1, flags, 0, HANDLE, 0};
  }

  @Test
  void anObjectIsOutOfItsSlotUntilItsHandleIsUsed() {
    pass((holder, node) -> hung.add(node), oneStub(0));
    assertEquals(0, objects.pinned());

    objects.cycles.strengthenFrom(bytes(HANDLE));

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
  void releasingADeadPeersHandleBringsBackOnlyWhatItReached() {
    handle.clear();
    pass((holder, node) -> hung.add(node), twoStubs());

    objects.cycles.strengthenFrom(bytes(HANDLE));

    assertSame(held, objects.get(slot));
    assertEquals(1, objects.pinned());
  }

  @Test
  void anObjectThatIsSentAgainBringsBackWhatItsStubReaches() {
    int otherSlot = objects.send(other);
    pass((holder, node) -> hung.add(node), 2, otherSlot, 1, 0, 0, slot, 1, 0, 1, 0, HANDLE, 1);
    assertEquals(0, objects.pinned());

    assertEquals(slot, objects.send(held));

    assertSame(other, objects.get(otherSlot));
  }

  @Test
  void passesWithRoomForHalfTheGraphTakeEachHalfInTurn() {
    long[] graph = twoStubs();
    Set<Boolean> wasFirstOut = new HashSet<>();
    for (int i = 0; i < 2; i++) {
      passWithHalfTheRoom(graph);

      assertEquals(1, objects.pinned());
      wasFirstOut.add(objects.peek(slot) == null);
    }

    assertEquals(Set.of(true, false), wasFirstOut);
    assertTrue(objects.cycles.isPartial());
  }

  @Test
  void whatAnotherPartLeadsToStaysInItsSlot() {
    handles.add(otherPeer, HANDLE + 1);
    long[] secondLeadsToFirst = {2, slot, 1, 0, 0, -1, 0, 0, 1, 0, HANDLE, 0, HANDLE + 1, 1};
    for (int i = 0; i < 2; i++) {
      passWithHalfTheRoom(secondLeadsToFirst);

      assertSame(held, objects.peek(slot));
    }
  }

  @Test
  void aPassThatRunsOutOfMemoryLosesNothing() {
    long[] graph = twoStubs();
    CycleGraph.Peers full =
        (holder, node) -> {
          throw new OutOfMemoryError();
        };

    assertThrows(OutOfMemoryError.class, () -> pass(full, graph));

    assertEquals(2, objects.pinned());
    assertSame(held, objects.get(slot));
  }

  private void passWithHalfTheRoom(long[] graph) {
    objects.cycles.replace(bytes(graph), true, (holder, node) -> hung.add(node), all -> all / 2);
  }
}
