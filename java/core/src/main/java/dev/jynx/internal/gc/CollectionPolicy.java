package dev.jynx.internal.gc;

import dev.jynx.internal.gc.Decision.Cause;
import dev.jynx.internal.gc.Decision.Outcome;
import dev.jynx.internal.gc.Decision.Remedy;
import org.jspecify.annotations.Nullable;

/**
 * Decides when Jynx looks for cycles or forces either collector. It only computes, from {@link
 * Readings}: {@link AutoCollector} takes those and acts.
 *
 * <p>A remedy needs evidence, which is a level that has grown past a step. Growth that the remedy
 * does not undo is in use, so the next remedy waits for more. A rest follows each remedy, in
 * proportion to its duration, and only memory that is about to run out cuts that short.
 */
final class CollectionPolicy {
  private static final long MEGABYTE = 1 << 20;
  private static final long MILLISECOND = 1_000_000;
  private static final long SECOND = 1000 * MILLISECOND;

  /** The rest, in durations of the last remedy, before one for memory and before any other. */
  private static final int SHORT_REST = 6;

  private static final int LONG_REST = 20;

  private static final long SMALLEST_STEP = 192 * MEGABYTE;

  /** A full collection of less than this is as cheap as any. */
  private static final long LARGE_HEAP = 128 * MEGABYTE;

  /** Python holds a few objects in passing, which explains no growth of memory. */
  private static final int FEWEST_SUSPECTS = 3;

  /** Few calls have this many as arguments, so they count before they have lasted. */
  private static final int MANY_SUSPECTS = 8;

  /** Smaller objects fill the young generation, and so bring on collections that show them. */
  private static final long LARGE_OBJECT = MEGABYTE / 4;

  private static final int SMALLEST_PILE = 50_000;

  /**
   * The time that a pile's remedy may take for each object that it frees, and earn no rest. Waiting
   * saves none of that time, and a rest in proportion to it would make each pile larger.
   */
  private static final long NANOS_PER_FREED = 20_000;

  /** Java collects about this much of its heap in the time that a search takes for one object. */
  private static final long HEAP_BYTES_PER_SEARCHED = 4096;

  /** A search may follow this many references, which takes about a millisecond. */
  private static final long FREE_REFERENCES = 100_000;

  private static final long REFERENCES_PER_SUSPECT = 1000;

  private static final long FIRST_UNLOADING_WAIT = 250 * MILLISECOND;
  private static final long LAST_UNLOADING_WAIT = 300 * SECOND;

  private long shortRestEnd;
  private long longRestEnd;

  private final Growth outsideSinceRemedy = new Growth();
  private final Growth outsideUnexplained = new Growth();
  private long outsideStep = SMALLEST_STEP;
  private boolean handlesWereMade;
  private boolean handlesWereReleased;

  /** The last remedy for growth outside the heap, if it did not help. */
  private @Nullable Remedy failed;

  private final Growth heap = new Growth();
  private final Growth heapUse = new Growth();
  private final Growth pinnedSinceHeapRemedy = new Growth();
  private int pinnedAtHeapDecision;
  private boolean heapRemedyFailed;

  private final Growth pinnedSinceFullRemedy = new Growth();
  private final Growth pinnedSinceSearch = new Growth();
  private final Growth heldSinceSearch = new Growth();
  private long searchStep;
  private final Growth pile = new Growth();
  private final Growth weaklyReferenced = new Growth();

  private boolean mayAwaitOwners;
  private long lastBusy;

  private long unloadingSince;
  private long unloadingWait = FIRST_UNLOADING_WAIT;

  CollectionPolicy(Readings first) {
    shortRestEnd = first.nanos;
    longRestEnd = first.nanos;
    unloadingSince = first.nanos;
    outsideSinceRemedy.accept(first.outsideHeap);
    outsideUnexplained.accept(first.outsideHeap);
    // The first reading may come late, and Python began with nothing.
    pinnedSinceHeapRemedy.accept(0);
    pinnedSinceFullRemedy.accept(0);
    pinnedSinceSearch.accept(0);
    heldSinceSearch.accept(0);
    pile.accept(0);
    weaklyReferenced.accept(0);
  }

  /** The most pressing remedy that is due. Each rule sees each reading. */
  @Nullable Decision decide(Readings now) {
    Decision pressing = first(forJavaHeap(now), first(forOutsideHeap(now), forPile(now)));
    Decision forCycles = first(forWeakReferences(now), forPinned(now));
    Decision routine = first(forCycles, first(forIdleThreads(now), forUnloading(now)));
    return pressing != null || now.nanos - longRestEnd < 0 ? pressing : routine;
  }

  private static @Nullable Decision first(@Nullable Decision one, @Nullable Decision other) {
    return one != null ? one : other;
  }

  private boolean hasRested(Readings now) {
    return now.nanos - shortRestEnd >= 0;
  }

  /** Python's garbage may hold far more of Java's heap than Python can see. */
  @Nullable Decision forJavaHeap(Readings now) {
    long lasting = pinnedSinceHeapRemedy.of(now.fewestPinned);
    long suspects = pinnedSinceHeapRemedy.of(now.pinned);
    if (lasting < FEWEST_SUSPECTS && suspects < MANY_SUSPECTS) {
      heap.accept(now.heapLive);
    }
    if (lasting == 0) {
      heapUse.accept(now.heapUsed);
    }
    // The next reading may come too late, so the remedy only waits once it has failed.
    boolean mustRest = heapRemedyFailed && !hasRested(now);
    long growth = heap.of(now.heapLive);
    long step = Math.max(now.heapMax / 32, (now.heapMax - heap.floor()) / 4);
    boolean hasGrown = now.heapLive > now.heapMax / 3 && growth > (mustRest ? 2 * step : step);
    long filled = heapUse.of(now.heapUsed);
    if (!hasGrown && !mayHaveFilledHeap(lasting, filled, now)) {
      return null;
    }
    // Many small cycles fill the heap with slots and handles, which only their release frees.
    boolean areMany = now.held > (hasGrown ? now.heapLive : now.heapUsed) / HEAP_BYTES_PER_SEARCHED;
    if (!areMany && awaitsJava(suspects, now)) {
      return null;
    }
    pinnedAtHeapDecision = now.pinned;
    Remedy remedy = areMany ? Remedy.EVERYTHING : Remedy.PYTHON_AND_SEARCH;
    return new Decision(Cause.JAVA_HEAP, hasGrown ? growth : filled, remedy);
  }

  /**
   * Java is collecting a full heap, and has most of the suspects in hand. A search would touch
   * those, which makes a concurrent collector keep them and run out of memory.
   */
  private static boolean awaitsJava(long suspects, Readings now) {
    return now.heapMax - now.heapUsed < now.heapMax / 32 && now.held - now.pinned > suspects;
  }

  /**
   * Large objects can fill the heap with no collection to show that they live. G1 collects ordinary
   * garbage while a tenth of the heap is still free.
   */
  private static boolean mayHaveFilledHeap(long suspects, long filled, Readings now) {
    long reserve = now.heapMax / 10;
    return suspects >= FEWEST_SUSPECTS
        && filled > Math.max(reserve, suspects * LARGE_OBJECT)
        && now.heapMax - now.heapUsed < Math.max(reserve, filled / suspects);
  }

  /** A handle that Java has dropped may hold far more than Java's heap shows. */
  private @Nullable Decision forOutsideHeap(Readings now) {
    handlesWereMade |= now.handlesWereMade;
    handlesWereReleased |= now.handlesWereReleased;
    outsideUnexplained.of(now.outsideHeap);
    long suspects = pinnedSinceFullRemedy.of(now.fewestPinned);
    long growth = outsideSinceRemedy.of(now.outsideHeap);
    // Garbage must not take a worker past its limit.
    long room = Math.max(MEGABYTE, (now.outsideLimit - outsideSinceRemedy.floor()) / 4);
    long step = Math.min(room, hasRested(now) ? outsideStep : outsideCeiling(now));
    if (!handlesWereMade || growth <= step) {
      return null;
    }
    Remedy remedy = Remedy.JAVA;
    if (failed == Remedy.JAVA && suspects >= FEWEST_SUSPECTS) {
      remedy = Remedy.EVERYTHING;
    } else if (failed == Remedy.JAVA && handlesWereReleased) {
      // Their objects may be in cycles of Python's own.
      remedy = Remedy.JAVA_AND_PYTHON;
    } else if (failed == null && now.heapLive > Math.max(LARGE_HEAP, now.heapCommitted / 8)) {
      // It costs as much as filling the heap's free part, and a full one as tracing the live part.
      remedy = Remedy.YOUNG_JAVA;
    }
    return new Decision(Cause.OUTSIDE_HEAP, growth, remedy);
  }

  /** A larger heap takes longer to collect, so it earns more garbage. */
  private long outsideCeiling(Readings now) {
    return 2 * (outsideStep + now.heapLive);
  }

  /** Cycles that reach Java's old generation may wait long for an ordinary collection. */
  private @Nullable Decision forPile(Readings now) {
    long growth = pile.of(now.held);
    boolean isDue = pile.hasLasted(now.held, pile.floor() + SMALLEST_PILE, 3 * SECOND, now);
    return isDue && hasRested(now) ? new Decision(Cause.PILE, growth, Remedy.EVERYTHING) : null;
  }

  /** Only a forced collection can free what Python refers to weakly. */
  private @Nullable Decision forWeakReferences(Readings now) {
    long growth = weaklyReferenced.of(now.weaklyReferenced);
    return weaklyReferenced.hasLasted(now.weaklyReferenced, weaklyReferenced.floor(), 0, now)
        ? new Decision(Cause.WEAK_REFERENCES, growth, Remedy.EVERYTHING)
        : null;
  }

  /** Each cycle pins a Java object. The search gets as much work as the evidence pays for. */
  private @Nullable Decision forPinned(Readings now) {
    // Using a handle pins again what the last search handed over, which is a weaker sign.
    long patience = heldSinceSearch.of(now.held) > 0 ? 250 * MILLISECOND : 10 * SECOND;
    if (!pinnedSinceSearch.hasLasted(now.fewestPinned, searchStep, patience, now)) {
      return null;
    }
    long growth = pinnedSinceSearch.of(now.fewestPinned);
    long limit = Math.min(Decision.UNLIMITED, FREE_REFERENCES + REFERENCES_PER_SUSPECT * growth);
    return new Decision(Cause.PINNED, growth, Remedy.SEARCH, limit);
  }

  /**
   * Without a GIL, an object that another thread releases waits for the thread that made it to run
   * Python again, or for a collection. Busy threads see to their own, so this waits for a lull.
   */
  private @Nullable Decision forIdleThreads(Readings now) {
    mayAwaitOwners |= now.isFreeThreaded && now.handlesWereReleased;
    if (now.handlesWereMade || now.handlesWereReleased) {
      lastBusy = now.nanos;
    }
    long lull = now.nanos - lastBusy;
    return mayAwaitOwners && lull > SECOND
        ? new Decision(Cause.IDLE_THREADS, lull / MILLISECOND, Remedy.PYTHON)
        : null;
  }

  /** A closed namespace's globals are cyclic garbage, which nothing else may come to collect. */
  private @Nullable Decision forUnloading(Readings now) {
    if (!now.awaitsUnloading) {
      unloadingSince = now.nanos;
      unloadingWait = FIRST_UNLOADING_WAIT;
    }
    long waited = now.nanos - unloadingSince;
    return waited >= unloadingWait
        ? new Decision(Cause.UNLOADING, waited / MILLISECOND, Remedy.PYTHON_AND_SEARCH)
        : null;
  }

  /** Hears how a decision was carried out. */
  void learn(Decision decision, Outcome outcome, Readings after) {
    Cause cause = decision.cause();
    long freed = cause == Cause.PILE ? pile.floor() + decision.growth() - after.held : 0;
    long overhead = outcome.nanos() - NANOS_PER_FREED * Math.max(0, freed);
    shortRestEnd = later(shortRestEnd, after.nanos + SHORT_REST * overhead);
    longRestEnd = later(longRestEnd, after.nanos + LONG_REST * outcome.nanos());
    if (outcome.gaveUp()) {
      searchStep = 2 * decision.growth();
    } else if (decision.remedy().searches()) {
      searchStep = 0;
      pinnedSinceSearch.accept(after.pinnedAfterSearch);
      heldSinceSearch.accept(after.held);
    }
    if (decision.remedy() == Remedy.EVERYTHING) {
      pinnedSinceFullRemedy.accept(after.pinned);
      pile.accept(after.held);
      weaklyReferenced.accept(after.weaklyReferenced);
    }
    if (cause == Cause.OUTSIDE_HEAP) {
      learnOfOutsideHeap(decision, outcome.freed(), after);
    } else if (cause == Cause.JAVA_HEAP) {
      heapRemedyFailed = after.pinned > pinnedAtHeapDecision - FEWEST_SUSPECTS;
      heap.accept(after.heapLive);
      heapUse.accept(after.heapUsed);
      pinnedSinceHeapRemedy.accept(after.pinned);
    } else if (cause == Cause.IDLE_THREADS) {
      mayAwaitOwners = false;
    } else if (cause == Cause.UNLOADING) {
      unloadingSince = after.nanos;
      unloadingWait = Math.min(LAST_UNLOADING_WAIT, 2 * unloadingWait);
    }
  }

  private void learnOfOutsideHeap(Decision decision, long freed, Readings after) {
    handlesWereMade = false;
    outsideSinceRemedy.accept(after.outsideHeap);
    boolean helped = freed > decision.growth() / 2;
    if (failed != Remedy.JAVA) {
      // A slow leak may hide behind much ordinary garbage.
      boolean leftMuch = outsideUnexplained.of(after.outsideHeap) > outsideCeiling(after);
      failed = helped && !leftMuch ? null : decision.remedy();
    } else {
      // There is no stronger remedy, so what is left is in use.
      failed = null;
      handlesWereReleased = false;
      outsideUnexplained.accept(after.outsideHeap);
      outsideStep = Math.max(SMALLEST_STEP, Math.min(2 * outsideStep, after.outsideHeap / 4));
    }
    if (helped) {
      outsideStep = SMALLEST_STEP;
    }
  }

  private static long later(long one, long other) {
    return one - other > 0 ? one : other;
  }
}
