package dev.jynx.internal.refs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Py;
import dev.jynx.PyObject;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

class CycleGraphTest {
  private static final long HANDLE = 3;

  private final Handles handles = new Handles(new Signals());
  private final JavaObjects objects = new JavaObjects(handles);
  private final PyObject peer = Py.tuple();
  private final Handle handle = handles.add(peer, HANDLE);
  private final Object held = new Object();
  private final int slot = objects.send(held);

  /** One stub, which the handle leads to. */
  private void pass(CycleGraph.Peers peers) {
    long[] words = {1, slot, 1, 0, 0, HANDLE, 0};
    ByteBuffer graph =
        ByteBuffer.allocate(Long.BYTES * words.length).order(ByteOrder.nativeOrder());
    graph.asLongBuffer().put(words);
    objects.cycles.replace(graph, false, peers);
  }

  @Test
  void anObjectIsOutOfItsSlotUntilItsHandleIsUsed() {
    pass((holder, node) -> assertSame(peer, holder));
    assertEquals(0, objects.pinned());

    objects.cycles.strengthenFrom(HANDLE);

    assertSame(held, objects.get(slot));
  }

  @Test
  void whatAClosingHandleReachesStaysInItsSlot() {
    handles.claim(handle);

    pass((holder, node) -> {});

    assertSame(held, objects.get(slot));
  }

  @Test
  void aPassThatRunsOutOfMemoryLeavesEveryObjectInItsSlot() {
    CycleGraph.Peers failing =
        (holder, node) -> {
          throw new OutOfMemoryError();
        };

    assertThrows(OutOfMemoryError.class, () -> pass(failing));

    assertSame(held, objects.get(slot));
    assertEquals(1, objects.pinned());
  }
}
