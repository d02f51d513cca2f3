package dev.jynx.internal.gc;

import dev.jynx.internal.Log;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.gc.Decision.Cause;
import dev.jynx.internal.gc.Decision.Outcome;
import dev.jynx.internal.gc.Decision.Remedy;
import dev.jynx.internal.refs.JavaHeap;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.watch.Flight;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Shows {@link CollectionPolicy} the readings, carries out what it decides, and logs that.
 *
 * <p>Its monitor guards the gauges and the policy, and is never held while Python runs.
 */
final class AutoCollector implements Runnable {
  private static final String PROPERTY = "jynx.autoCollect";
  private static final long SENDER_PAUSE_NANOS = 5_000_000;
  private static final long LONGEST_WAIT_NANOS = 2_000_000_000;

  /** Freeing less than one object in this many is not worth another pass. */
  private static final int SMALLEST_GAIN = 128;

  private final Interpreter interpreter;
  private final Gauges gauges;
  private final CollectionPolicy policy;

  /** The remedy for Java's heap that is being carried out. */
  private final AtomicReference<@Nullable Turn> heapRemedy = new AtomicReference<>();

  private record Turn(Thread thread, long start) {}

  private AutoCollector(Interpreter interpreter) {
    this.interpreter = interpreter;
    gauges = new Gauges(interpreter);
    policy = new CollectionPolicy(gauges.read());
  }

  /** Null if it is turned off. */
  static @Nullable AutoCollector start(Interpreter interpreter) {
    String setting = System.getProperty(PROPERTY, "true");
    if (setting.equalsIgnoreCase("false")) {
      return null;
    }
    if (!setting.equalsIgnoreCase("true")) {
      Log.warn(PROPERTY + " must be true or false. Jynx takes \"" + setting + "\" for true.", null);
    }
    AutoCollector collector = new AutoCollector(interpreter);
    interpreter.javaObjects.pressure.listen(collector);
    return collector;
  }

  /** Called by the reaper, with what it has seen since the last time. */
  void look(boolean handlesWereMade, boolean handlesWereReleased) {
    Decision decision;
    synchronized (this) {
      Readings now = gauges.read();
      now.handlesWereMade = handlesWereMade;
      now.handlesWereReleased = handlesWereReleased;
      decision = policy.decide(now);
    }
    if (decision == null || heapRemedy.get() != null) {
      return;
    }
    if (decision.cause() == Cause.JAVA_HEAP) {
      collectForHeap(decision);
    } else {
      carryOut(decision);
    }
  }

  /** Called by a thread that sends Java objects to Python. */
  @Override
  public void run() {
    Turn turn = heapRemedy.get();
    if (turn != null) {
      interpreter.javaObjects.pressure.tellAgain();
      // The remedy itself waits for a thread that is releasing handles.
      if (turn.thread() != Thread.currentThread()
          && !interpreter.handles.releasing.isHeldByCurrentThread()) {
        await(turn);
      }
      return;
    }
    Decision decision;
    synchronized (this) {
      decision = policy.forJavaHeap(gauges.read());
    }
    if (decision != null) {
      collectForHeap(decision);
    }
  }

  /** Senders would outrun the remedy. The wait is bounded, as a finaliser may need their locks. */
  private void await(Turn turn) {
    do {
      LockSupport.parkNanos(SENDER_PAUSE_NANOS);
    } while (heapRemedy.get() != null
        && System.nanoTime() - turn.start() < LONGEST_WAIT_NANOS
        && !Thread.currentThread().isInterrupted());
  }

  private void collectForHeap(Decision decision) {
    if (heapRemedy.compareAndSet(null, new Turn(Thread.currentThread(), System.nanoTime()))) {
      try {
        interpreter.javaObjects.pressure.tellAgain();
        carryOut(decision);
      } finally {
        heapRemedy.set(null);
      }
    }
  }

  private void carryOut(Decision decision) {
    Flight.Span span = Flight.beginCollection();
    long start = System.nanoTime();
    long freed = 0;
    boolean gaveUp = false;
    Outcome outcome;
    try {
      Remedy remedy = decision.remedy();
      if (remedy == Remedy.SEARCH) {
        gaveUp = !Collector.findCycles(interpreter, false, decision.searchLimit());
      } else if (remedy == Remedy.PYTHON) {
        Collector.collectPythonUntilSteady(interpreter);
      } else if (remedy == Remedy.PYTHON_AND_SEARCH) {
        if (decision.cause() == Cause.UNLOADING) {
          interpreter.common.callForValue("jynx._namespace", "drop_cached_classes");
        }
        Collector.collectPython(interpreter);
        Collector.findCycles(interpreter, false, decision.searchLimit());
      } else {
        freed = remedy == Remedy.EVERYTHING ? collectEachPart() : collectJava(remedy);
      }
    } finally {
      // A remedy that fails is followed by a rest too.
      outcome = new Outcome(System.nanoTime() - start, freed, gaveUp);
      synchronized (this) {
        policy.learn(decision, outcome, gauges.read());
      }
    }
    Collector.count(span, outcome.nanos(), decision.remedy().text, decision.cause().text);
    log(decision, outcome);
  }

  /** Goes on while a part of the cycles frees some, or the rest would count as in use. */
  private long collectEachPart() {
    JavaObjects objects = interpreter.javaObjects;
    long freed = 0;
    int held;
    do {
      held = objects.count();
      freed += collectJava(Remedy.EVERYTHING);
    } while (objects.cycles.isPartial() && objects.count() < held - held / SMALLEST_GAIN);
    return freed;
  }

  /** Returns the bytes that it freed outside the heap. */
  private long collectJava(Remedy remedy) {
    if (remedy == Remedy.YOUNG_JAVA) {
      JavaHeap.collectYoung();
    } else if (remedy == Remedy.EVERYTHING) {
      Collector.collectJavaWithCycles(interpreter);
    } else {
      JavaHeap.collect();
    }
    // Other threads may have made more garbage meanwhile, and nothing is freed before this.
    long before = outsideHeap();
    Reaper.releaseDroppedUnlessBusy(interpreter);
    // Without a GIL, what was released waits for the thread that made it, or for a collection.
    if (remedy == Remedy.JAVA_AND_PYTHON
        || remedy == Remedy.EVERYTHING
        || interpreter.transport.isFreeThreaded()) {
      Collector.collectPython(interpreter);
    }
    Collector.returnFreeMemory(interpreter);
    return Math.max(0, before - outsideHeap());
  }

  private synchronized long outsideHeap() {
    return gauges.read().outsideHeap;
  }

  private void log(Decision decision, Outcome outcome) {
    StringBuilder line = new StringBuilder("Ran ").append(decision.remedy().text);
    line.append(" in ").append(outcome.nanos() / 1_000_000).append(" ms, for ");
    line.append(decision.growth()).append(' ').append(decision.cause().text).append('.');
    if (outcome.freed() > 0) {
      line.append(" It freed ").append(outcome.freed()).append(" bytes outside the heap.");
    }
    if (outcome.gaveUp()) {
      line.append(" It gave up after ").append(decision.searchLimit()).append(" references.");
    }
    try (Request request = Request.unsynchronised(interpreter.common)) {
      request.add(line.toString()).send(Op.LOG, Want.VALUE);
    }
  }
}
