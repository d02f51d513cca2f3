package dev.jynx.internal.refs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyObject;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandlesTest {
  private static final long NEXT_GENERATION = 1L << 32;

  private final Signals signals = new Signals();
  private final Handles handles = new Handles(signals);
  private final PyObject peer = Py.tuple();

  @Test
  void aHandleIsFoundUntilItIsClaimed() {
    Handle handle = handles.add(peer, 3);
    assertSame(handle, handles.withId(3));
    assertNull(handles.withId(3 + NEXT_GENERATION));

    assertTrue(handles.claim(handle));

    assertNull(handles.withId(3));
    assertNull(handle.get());
    assertEquals(List.of(), handles.unreleased());
  }

  @Test
  void aFailedReleaseDoesNotDisplaceANewerHandle() {
    Handle old = handles.add(peer, 3);
    handles.claim(old);
    handles.unclaim(old);
    assertTrue(handles.claim(old));
    Handle newer = handles.add(peer, 3 + NEXT_GENERATION);

    handles.unclaim(old);

    assertFalse(handles.claim(old));
    assertEquals(List.of(newer), handles.unreleased());
  }

  @Test
  void threadsGrowTheTableTogetherAndEachHandleHasOneClaimant() {
    int count = 100_000;
    List<Handle> all =
        IntStream.range(0, count).parallel().mapToObj(id -> handles.add(peer, id)).toList();
    assertEquals(all, handles.unreleased());

    long claims =
        IntStream.range(0, 4 * count)
            .parallel()
            .filter(i -> handles.claim(all.get(i % count)))
            .count();

    assertEquals(count, claims);
  }

  @Test
  void aNewHandleRaisesAFlagAndStartsAReaperIfThereIsNone() {
    AtomicInteger starts = new AtomicInteger();
    signals.startReaperWith(starts::incrementAndGet);
    handles.add(peer, 0);
    signals.startReaperWith(null);
    handles.add(peer, 1);

    assertEquals(1, starts.get());
    assertTrue(signals.handleMade.take());
    assertFalse(signals.handleMade.take());
  }
}
