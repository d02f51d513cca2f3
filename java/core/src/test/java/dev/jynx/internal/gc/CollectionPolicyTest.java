package dev.jynx.internal.gc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.internal.gc.Decision.Cause;
import dev.jynx.internal.gc.Decision.Outcome;
import dev.jynx.internal.gc.Decision.Remedy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The policy against made-up readings, on a clock that the test moves. */
class CollectionPolicyTest {
  private static final long MB = 1 << 20;
  private static final long MILLISECOND = 1_000_000;
  private static final int TICKS_IN_A_SECOND = 40;

  private final Readings now = new Readings();
  private final CollectionPolicy policy;

  CollectionPolicyTest() {
    // Only differences of System.nanoTime() mean anything, so the clock overflows during a test.
    now.nanos = Long.MAX_VALUE - 500 * MILLISECOND;
    now.heapMax = 4096 * MB;
    now.heapCommitted = 2048 * MB;
    policy = new CollectionPolicy(now);
  }

  private Decision tick() {
    now.nanos += 25 * MILLISECOND;
    return policy.decide(now);
  }

  private void finish(Decision decision, long millis, long freed, boolean gaveUp) {
    now.nanos += millis * MILLISECOND;
    now.outsideHeap -= freed;
    now.pinnedAfterSearch = now.pinned;
    policy.learn(decision, new Outcome(millis * MILLISECOND, freed, gaveUp), now);
  }

  private void hold(int count) {
    now.held = count;
    now.pinned = count;
    now.fewestPinned = count;
  }

  /** Every remedy takes a millisecond and frees nothing. */
  private List<Decision> run(int seconds, Runnable eachTick) {
    List<Decision> made = new ArrayList<>();
    for (int i = 0; i < seconds * TICKS_IN_A_SECOND; i++) {
      eachTick.run();
      Decision decision = tick();
      if (decision != null) {
        made.add(decision);
        finish(decision, 1, 0, false);
      }
    }
    return made;
  }

  private static List<Remedy> remedies(List<Decision> decisions) {
    return decisions.stream().map(Decision::remedy).toList();
  }

  @Test
  void busyWorkWithoutGrowthStartsNothing() {
    now.handlesWereMade = true;
    now.handlesWereReleased = true;
    now.heapLive = 3000 * MB;
    now.held = 4;
    now.pinned = 4;

    assertEquals(List.of(), run(600, () -> now.javaCollections++));
  }

  @Test
  void growthWithoutHandlesIsPythonsOwn() {
    assertEquals(List.of(), run(60, () -> now.outsideHeap += 10 * MB));
  }

  @Test
  void growthThatStaysGetsEverStrongerRemediesEverLessOften() {
    now.handlesWereMade = true;
    now.handlesWereReleased = true;
    hold(1);

    List<Remedy> remedies = remedies(run(100, () -> now.outsideHeap += 16 * MB));

    assertEquals(List.of(Remedy.JAVA, Remedy.JAVA_AND_PYTHON), remedies.subList(0, 2));
    assertFalse(remedies.contains(Remedy.EVERYTHING));
    assertTrue(remedies.size() < 30, remedies::toString);
  }

  @Test
  void aGrowingModelWhoseHandlesAllLiveIsNotCollectedInPython() {
    now.handlesWereMade = true;
    hold(1);

    List<Remedy> remedies = remedies(run(100, () -> now.outsideHeap += 16 * MB));

    assertEquals(List.of(Remedy.JAVA), remedies.stream().distinct().toList());
    assertTrue(remedies.size() < 30, remedies::toString);
  }

  @Test
  void growthThatComesWithJavaObjectsIsSearchedForCycles() {
    now.handlesWereMade = true;
    now.heapLive = 1000 * MB;

    List<Decision> made =
        run(
            2,
            () -> {
              now.outsideHeap += 8 * MB;
              hold(now.held + 1);
            });

    assertEquals(List.of(Remedy.YOUNG_JAVA, Remedy.JAVA, Remedy.EVERYTHING), remedies(made));
  }

  @Test
  void remediesThatHelpKeepToTheDutyLimit() {
    now.handlesWereMade = true;
    now.heapLive = 1000 * MB;
    long start = now.nanos;
    long spentMillis = 0;
    for (int i = 0; i < 10_000; i++) {
      now.outsideHeap += 25 * MB;
      Decision decision = tick();
      if (decision != null) {
        assertEquals(Remedy.YOUNG_JAVA, decision.remedy());
        finish(decision, 200, now.outsideHeap, false);
        spentMillis += 200;
      }
    }

    double share = (double) spentMillis * MILLISECOND / (now.nanos - start);
    assertTrue(share > 0.1 && share < 0.15, "share " + share);
  }

  @Test
  void memoryStaysBoundedHoweverSlowTheRemedy() {
    now.handlesWereMade = true;
    for (int i = 0; i < 1000; i++) {
      now.outsideHeap += 50 * MB;
      assertTrue(now.outsideHeap < 500 * MB);
      Decision decision = tick();
      if (decision != null) {
        finish(decision, 60_000, now.outsideHeap, false);
      }
    }
  }

  @Test
  void aSlowLeakBehindMuchGarbageIsFound() {
    now.handlesWereMade = true;
    now.handlesWereReleased = true;
    Decision decision = null;
    for (int i = 0; i < 1000 && (decision == null || decision.remedy() == Remedy.JAVA); i++) {
      now.outsideHeap += 200 * MB;
      decision = tick();
      finish(decision, 1, 190 * MB, false);
    }

    assertEquals(Remedy.JAVA_AND_PYTHON, decision.remedy());
    assertTrue(now.outsideHeap < 500 * MB);
  }

  @Test
  void javasHeapIsOnlyPythonsConcernIfPythonHoldsMoreMeanwhile() {
    assertEquals(List.of(), run(1, () -> now.heapLive += 50 * MB));
    hold(4);
    assertNull(tick());

    now.heapLive += 600 * MB;
    assertEquals(Cause.JAVA_HEAP, tick().cause());
  }

  @Test
  void theFirstRemedyForJavasHeapDoesNotWaitForTheRestAfterAnother() {
    now.heapLive = 1400 * MB;
    tick();
    finish(new Decision(Cause.PINNED, 1, Remedy.SEARCH), 1000, 0, false);
    hold(100);
    now.heapLive += 700 * MB;

    assertEquals(Cause.JAVA_HEAP, tick().cause());
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 100, 450, 700, 1000})
  void objectsThatFillTheHeapBetweenCollectionsGetTheirRemedyJustInTime(long megabytesEach) {
    Decision decision = tick();
    while (decision == null && now.heapUsed <= now.heapMax) {
      now.heapUsed += megabytesEach * MB;
      hold(now.held + 1);
      decision = tick();
    }

    assertEquals(Cause.JAVA_HEAP, decision.cause());
    assertTrue(now.heapUsed > now.heapMax * 3 / 4 && now.heapUsed <= now.heapMax);
  }

  @Test
  void garbageThatJavaCollectsInTimeStartsNothingThoughPythonHoldsMore() {
    now.heapLive = 1200 * MB;
    for (int i = 0; i < 1000; i++) {
      now.heapUsed = now.heapLive + i % 25 * 100 * MB;
      hold(i * 10);
      assertNull(policy.forJavaHeap(now));
    }
  }

  @ParameterizedTest
  @CsvSource({"20, 0", "0, 1000"})
  void garbageThatFillsTheHeapIsNotBlamedOnArgumentsOrSmallObjects(int passing, int keptEach) {
    for (int i = 0; i <= 40; i++) {
      now.heapUsed = i * 100 * MB;
      hold(i * keptEach);
      now.pinned += passing;
      now.held += passing;
      assertNull(policy.forJavaHeap(now));
    }
  }

  @Test
  void aFullHeapIsLeftToJavaIfItHasMostOfTheSuspects() {
    tick();
    now.heapUsed = 4090 * MB;
    hold(10);
    now.held += 50;
    assertNull(tick());

    hold(60);
    assertEquals(Cause.JAVA_HEAP, tick().cause());
  }

  @Test
  void anAlmostFullHeapDoesNotWaitForTheRestAfterAFailedRemedy() {
    finish(new Decision(Cause.JAVA_HEAP, 1, Remedy.PYTHON_AND_SEARCH), 1000, 0, false);
    hold(30);
    now.heapUsed = 3800 * MB;

    assertEquals(Cause.JAVA_HEAP, tick().cause());
  }

  @Test
  void aHeapThatStaysAlmostFullGetsOneRemedy() {
    tick();
    now.heapUsed = 4000 * MB;

    assertEquals(1, run(10, () -> hold(now.held + 10)).size());
  }

  @Test
  void aRemedyForJavasHeapOnlyWaitsIfTheLastOneDidNotHelp() {
    now.heapLive = 1400 * MB;
    tick();
    for (int left : new int[] {0, 0, 100}) {
      hold(100);
      now.heapLive += 700 * MB;
      Decision decision = tick();
      hold(left);
      now.heapLive -= 700 * MB;
      finish(decision, 1000, 0, false);
    }

    hold(200);
    now.heapLive += 700 * MB;
    assertNull(tick());
  }

  @Test
  void javaObjectsAreSearchedOnceAfterOutlastingACollection() {
    hold(1);
    assertEquals(List.of(), run(60, () -> {}));

    List<Decision> made = run(600, () -> now.javaCollections++);
    assertEquals(List.of(Remedy.SEARCH), remedies(made));
    assertTrue(made.get(0).searchLimit() < 200_000);
  }

  @Test
  void objectsThatComeJustAfterASearchGetTheirOwn() {
    hold(1000);
    policy.learn(new Decision(Cause.PINNED, 1, Remedy.SEARCH), new Outcome(1, 0, false), now);

    assertEquals(List.of(Remedy.SEARCH), remedies(run(60, () -> now.javaCollections++)));
  }

  @Test
  void aSearchThatGivesUpWaitsForTwiceTheEvidenceAndGetsMoreWork() {
    List<Long> limits = new ArrayList<>();
    for (int held = 1; held < 20_000; held++) {
      hold(held);
      now.javaCollections++;
      Decision decision = tick();
      if (decision != null) {
        limits.add(decision.searchLimit());
        finish(decision, 1, 0, true);
      }
    }

    assertTrue(limits.size() < 15, limits::toString);
    assertTrue(limits.get(limits.size() - 1) > 10_000_000, limits::toString);
  }

  @Test
  void aPileThatOutlastsACollectionIsCollectedByForceOnce() {
    now.held = 60_000;

    assertEquals(List.of(Remedy.EVERYTHING), remedies(run(60, () -> now.javaCollections++)));
  }

  @Test
  void pilesOfGarbageStayAlikeThoughCollectingThemTakesAFifthOfTheTime() {
    int largest = 0;
    for (int i = 0; i < 600 * TICKS_IN_A_SECOND; i++) {
      now.held += 25_000 / TICKS_IN_A_SECOND;
      now.javaCollections++;
      largest = Math.max(largest, now.held);
      Decision decision = tick();
      if (decision != null) {
        int tenMicrosecondsEach = now.held / 100;
        now.held = 0;
        finish(decision, tenMicrosecondsEach, 0, false);
      }
    }

    assertTrue(largest < 150_000, "" + largest);
  }

  @ParameterizedTest
  @CsvSource({"1000, PYTHON_AND_SEARCH", "1000000, EVERYTHING"})
  void javasHeapIsCollectedByForceIfTheSearchCostsAsMuch(int held, Remedy remedy) {
    tick();
    hold(held);
    now.heapLive = 2048 * MB;

    assertEquals(remedy, tick().remedy());
  }

  @Test
  void weakReferencesAreCollectedByForceEachTimeTheyDouble() {
    List<Decision> made =
        run(
            25,
            () -> {
              now.javaCollections++;
              now.weaklyReferenced++;
            });

    assertTrue(made.size() > 5 && made.size() <= 10, made::toString);
  }

  @Test
  void withoutAGilOneLullAfterAReleaseCollectsOnce() {
    now.isFreeThreaded = true;
    now.handlesWereReleased = true;
    assertEquals(List.of(), run(5, () -> {}));

    now.handlesWereReleased = false;
    assertEquals(List.of(Remedy.PYTHON), remedies(run(60, () -> {})));
  }

  @Test
  void aClosedApplicationIsCollectedEverLessOften() {
    now.awaitsUnloading = true;

    int collections = run(3600, () -> {}).size();

    assertTrue(collections > 10 && collections < 25, collections + " collections");
  }

  @Test
  void aRoutineRemedyWaitsTwentyTimesAsLongAsTheLastOneTook() {
    now.awaitsUnloading = true;
    now.nanos += 1000 * MILLISECOND;
    finish(tick(), 1000, 0, false);

    assertEquals(List.of(), run(19, () -> {}));
    now.nanos += 1000 * MILLISECOND;
    assertNotNull(tick());
  }
}
