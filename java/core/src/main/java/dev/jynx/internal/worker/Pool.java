package dev.jynx.internal.worker;

import dev.jynx.JynxMXBean;
import dev.jynx.Python;
import dev.jynx.PythonStartException;
import dev.jynx.internal.Daemons;
import dev.jynx.internal.Log;
import dev.jynx.internal.crossing.Failures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lends workers to callers in the order in which they came, and keeps up their number.
 *
 * <p>One lock guards all of it, and is never held while Python runs. Waiting for it, or for a
 * worker, holds no carrier thread.
 */
public final class Pool {
  private static final long FIRST_PAUSE_NANOS = 100_000_000;
  private static final long LONGEST_PAUSE_NANOS = 30_000_000_000L;

  /** An unused worker that dies younger than this counts as one that failed to start. */
  private static final long YOUTH_NANOS = 10_000_000_000L;

  private static final CopyOnWriteArrayList<Pool> OPEN = new CopyOnWriteArrayList<>();

  private final int size;
  private final Supplier<Member> starter;
  private final ReentrantLock lock = new ReentrantLock();

  /** Signalled when the pool is closed or restarted, and when a retiring member comes free. */
  private final Condition changed = lock.newCondition();

  /** One restart at a time. */
  private final ReentrantLock restarting = new ReentrantLock();

  private final List<Member> serving = new ArrayList<>();
  private final List<Member> retiring = new ArrayList<>();

  /** The last to come back is first, since it has not gone to sleep yet. */
  private final Deque<Member> idle = new ArrayDeque<>();

  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private final Set<Thread> starting = new HashSet<>();
  private final Set<Thread> chores = new HashSet<>();
  private int generation;
  private long deaths;
  private volatile boolean isClosed;

  /** Why the last replacement did not start, until one has. */
  private @Nullable Throwable startFailure;

  /** A worker of the pool. */
  public static final class Member {
    public final Python python;
    public final Worker worker;

    /** What its borrowers keep in it. */
    public final Map<Object, Object> cache = new HashMap<>();

    private final long born = System.nanoTime();
    private int earlierFailures;
    private boolean wasUsed;
    private boolean isRetired;
    private @Nullable Thread borrower;
    private int loans;
    private @Nullable Thread closer;

    /** The futures that its calls have returned, and that are not complete. */
    private int pending;

    public Member(Python python, Worker worker) {
      this.python = python;
      this.worker = worker;
    }
  }

  private final class Waiter {
    final Thread thread = Thread.currentThread();
    final Condition served = lock.newCondition();
    @Nullable Member member;
  }

  /** It has no worker until {@link #restart}. The starter leaves a worker's main thread free. */
  public Pool(int size, Supplier<Member> starter) {
    this.size = size;
    this.starter = starter;
  }

  public static List<JynxMXBean.PoolState> states() {
    List<JynxMXBean.PoolState> all = new ArrayList<>();
    OPEN.forEach(pool -> pool.locked(() -> all.add(pool.state())));
    return all;
  }

  private JynxMXBean.PoolState state() {
    int busy = (int) serving.stream().filter(member -> member.borrower != null).count();
    return new JynxMXBean.PoolState(size, serving.size(), busy, waiters.size(), deaths);
  }

  public int size() {
    return size;
  }

  /** Borrows a worker's main thread. A thread that has one already gets the same again. */
  public Member borrow() {
    Member member;
    lock.lock();
    try {
      member = borrowedHere();
      if (member == null) {
        requireService();
        member = idle.isEmpty() ? await() : lend(idle.pop(), Thread.currentThread());
      }
      member.loans++;
    } finally {
      lock.unlock();
    }
    member.worker.lendMainThread();
    return member;
  }

  private @Nullable Member borrowedHere() {
    Member member = borrowedHere(serving);
    return member != null ? member : borrowedHere(retiring);
  }

  private static @Nullable Member borrowedHere(List<Member> members) {
    for (int i = 0; i < members.size(); i++) {
      if (members.get(i).borrower == Thread.currentThread()) {
        return members.get(i);
      }
    }
    return null;
  }

  private static Member lend(Member member, Thread borrower) {
    member.borrower = borrower;
    member.wasUsed = true;
    return member;
  }

  private void requireService() {
    requireOpen();
    if (serving.isEmpty() && startFailure != null) {
      throw new PythonStartException(
          "The pool has no worker, and will try again to start one. The last try failed with "
              + startFailure,
          startFailure);
    }
  }

  private Member await() {
    Waiter waiter = new Waiter();
    waiters.add(waiter);
    try {
      while (waiter.member == null) {
        requireService();
        waiter.served.await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (waiter.member == null) {
        waiters.remove(waiter);
      }
    }
    if (waiter.member == null) {
      throw new CancellationException("This thread was interrupted while it waited for a worker.");
    }
    return waiter.member;
  }

  /** Ends a loan. A future that it gave keeps the worker from retiring until that is complete. */
  @SuppressWarnings("FutureReturnValueIgnored") // The dependent only counts.
  public void giveBack(Member member, @Nullable Object result) {
    lock.lock();
    try {
      member.pending += result instanceof CompletionStage ? 1 : 0;
      if (--member.loans == 0) {
        member.worker.takeBackMainThread();
        member.borrower = null;
        if (member.isRetired) {
          changed.signalAll();
        } else if (!member.worker.hasEnded()) {
          offer(member);
        }
      }
    } finally {
      lock.unlock();
    }
    if (result instanceof CompletionStage<?> future) {
      future.whenComplete((value, failure) -> locked(() -> settle(member)));
    }
  }

  private void settle(Member member) {
    if (--member.pending == 0 && member.isRetired) {
      changed.signalAll();
    }
  }

  private void offer(Member member) {
    Waiter first = waiters.poll();
    if (first == null) {
      idle.push(member);
    } else {
      first.member = lend(member, first.thread);
      first.served.signal();
    }
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Starts a whole set of workers. Only if all start do they take the place of the present ones.
   */
  public void restart() {
    restarting.lock();
    try {
      List<CompletableFuture<Member>> fresh = new ArrayList<>();
      locked(
          () -> {
            requireOpen();
            IntStream.range(0, size)
                .forEach(
                    i -> fresh.add(CompletableFuture.supplyAsync(starter, this::startOnThread)));
          });
      List<Member> started = new ArrayList<>();
      Throwable failure = null;
      for (CompletableFuture<Member> each : fresh) {
        try {
          started.add(each.join());
        } catch (CompletionException e) {
          failure = failure != null ? failure : e.getCause();
        }
      }
      if (failure != null || !replaceAll(started)) {
        started.forEach(member -> member.python.close());
        requireOpen();
        throw Failures.unchecked(Objects.requireNonNull(failure));
      }
    } finally {
      restarting.unlock();
    }
  }

  private void requireOpen() {
    if (isClosed) {
      throw new IllegalStateException("This PythonPool is closed.");
    }
  }

  private boolean replaceAll(List<Member> started) {
    lock.lock();
    try {
      if (!isClosed) {
        retireAll();
        started.forEach(this::admit);
        OPEN.addIfAbsent(this);
      }
      return !isClosed;
    } finally {
      lock.unlock();
    }
  }

  private void admit(Member member) {
    startFailure = null;
    serving.add(member);
    offer(member);
    member.worker.whenEnded(() -> locked(() -> replace(member)));
  }

  private void replace(Member dead) {
    if (serving.remove(dead)) {
      deaths++;
      idle.remove(dead);
      retire(dead);
      boolean wasSound = dead.wasUsed || System.nanoTime() - dead.born > YOUTH_NANOS;
      int forGeneration = generation;
      startOnThread(() -> startReplacement(forGeneration, wasSound ? 0 : dead.earlierFailures + 1));
    }
  }

  private void startReplacement(int forGeneration, int earlierFailures) {
    for (int failures = earlierFailures; pause(forGeneration, failures); failures++) {
      try {
        Member member = starter.get();
        member.earlierFailures = failures;
        locked(() -> admitOrRetire(member, forGeneration));
        return;
      } catch (RuntimeException | Error e) {
        locked(() -> noteFailure(e, forGeneration));
        if (!isClosed) {
          Log.warn("A pool could not start a worker, and will try again.", e);
        }
      }
    }
  }

  private void admitOrRetire(Member member, int forGeneration) {
    if (generation == forGeneration) {
      admit(member);
    } else {
      retire(member);
    }
  }

  private void noteFailure(Throwable failure, int forGeneration) {
    if (generation == forGeneration) {
      startFailure = failure;
      waiters.forEach(waiter -> waiter.served.signal());
    }
  }

  /** Waits for twice as long after each failure. False if the worker is no longer wanted. */
  private boolean pause(int forGeneration, int failures) {
    long left =
        failures == 0
            ? 0
            : Math.min(LONGEST_PAUSE_NANOS, FIRST_PAUSE_NANOS << Math.min(failures - 1, 20));
    lock.lock();
    try {
      while (left > 0 && generation == forGeneration) {
        left = changed.awaitNanos(left);
      }
      return generation == forGeneration;
    } catch (InterruptedException closing) {
      return false;
    } finally {
      lock.unlock();
    }
  }

  private void retireAll() {
    generation++;
    serving.forEach(this::retire);
    serving.clear();
    idle.clear();
    changed.signalAll();
  }

  private void retire(Member member) {
    member.isRetired = true;
    retiring.add(member);
    member.closer = runChore(chores, () -> closeWhenFree(member));
  }

  /** An interrupt closes it at once. */
  private void closeWhenFree(Member member) {
    lock.lock();
    try {
      while (member.borrower != null || member.pending > 0) {
        changed.await();
      }
    } catch (InterruptedException e) {
      // Its running call fails.
    } finally {
      retiring.remove(member);
      lock.unlock();
    }
    member.python.close();
  }

  private void startOnThread(Runnable start) {
    runChore(starting, start);
  }

  /** The set has the thread for as long as that runs. */
  private Thread runChore(Set<Thread> running, Runnable chore) {
    Runnable listed =
        () -> {
          try {
            chore.run();
          } finally {
            locked(() -> running.remove(Thread.currentThread()));
          }
        };
    Thread thread = Daemons.create("jynx-pool", listed);
    thread.start();
    running.add(thread);
    return thread;
  }

  /** Returns when the running calls have finished and the workers have ended. */
  public void close() {
    locked(
        () -> {
          if (!isClosed) {
            isClosed = true;
            OPEN.remove(this);
            retireAll();
            starting.forEach(Thread::interrupt);
            waiters.forEach(waiter -> waiter.served.signal());
          }
        });
    boolean wasInterrupted = false;
    for (Thread chore; (chore = nextToAwait()) != null; ) {
      try {
        if (wasInterrupted) {
          chore.interrupt();
        }
        chore.join();
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A thread that closes the pool during its own call must not wait for that. */
  private @Nullable Thread nextToAwait() {
    lock.lock();
    try {
      Member own = borrowedHere();
      return Stream.concat(starting.stream(), chores.stream())
          .filter(it -> it != Thread.currentThread() && (own == null || it != own.closer))
          .findAny()
          .orElse(null);
    } finally {
      lock.unlock();
    }
  }
}
