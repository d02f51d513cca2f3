package dev.jynx.internal.worker;

import dev.jynx.PyException;
import dev.jynx.PythonCrashedException;
import dev.jynx.PythonStartException;
import dev.jynx.internal.Daemons;
import dev.jynx.internal.Log;
import dev.jynx.internal.PythonFrames;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.gc.Exit;
import dev.jynx.internal.gc.Housekeeping;
import dev.jynx.internal.gc.Observers;
import dev.jynx.internal.start.NativeRuntime;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.upcall.Questions;
import dev.jynx.internal.watch.Counts;
import dev.jynx.internal.wire.Command;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Notice;
import dev.jynx.internal.wire.Pipes;
import dev.jynx.internal.wire.Remote;
import dev.jynx.internal.wire.Transport;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One worker's process, and the way to the interpreter in it. */
public final class Worker implements Transport, Remote {
  private static final Cleaner CLEANER =
      Cleaner.create(work -> Daemons.create("jynx-cleaner", work));

  final Launch launch;

  /** Zero if there is none. */
  final long timeoutNanos;

  public final Interpreter interpreter;
  final Questions questions;
  final Listener listener;
  final Supervisor supervisor;

  private final Process process;
  private final boolean isFreeThreaded;
  private final Frame main;
  private final Map<Integer, Lane> lanes = new ConcurrentHashMap<>();
  private final Set<Line> lines = ConcurrentHashMap.newKeySet();
  private final AtomicInteger lastLane = new AtomicInteger(Pipes.MAIN_LANE);

  /** A thread may be writing its frame as the worker ends, so these last as long as this object. */
  private final Set<Long> twins = ConcurrentHashMap.newKeySet();

  private final CountDownLatch outputHasEnded = new CountDownLatch(1);
  private final CountDownLatch isGone = new CountDownLatch(1);
  private final CompletableFuture<Worker> onEnd = new CompletableFuture<>();
  private final AtomicBoolean hasOrphans = new AtomicBoolean();
  private final Dumps dumps = new Dumps();
  private final Thread reaper;
  private final @Nullable Headroom headroom;

  /** Python's own, which on Windows a virtual environment's launcher does not have. */
  private volatile long pid;

  private boolean hasSaidHello;
  private volatile @Nullable Ending ending;

  private Worker(Launch launch, NativeRuntime.ForWorker python) {
    this.launch = launch;
    timeoutNanos = launch.timeoutNanos();
    isFreeThreaded = python.install().version().endsWith("t");
    interpreter = new Interpreter(this);
    questions = new Questions(interpreter);
    Set<Long> open = twins;
    CLEANER.register(this, () -> free(open));
    main = interpreter.frames.open(false);
    process = launch.start(python);
    pid = process.pid();
    listener = new Listener(process.getErrorStream(), this::heed);
    supervisor = new Supervisor(this, process);
    headroom = launch.memoryLimit() == Long.MAX_VALUE ? null : new Headroom(this);
    reaper = Daemons.create("jynx-reaper-" + pid, this::reap);
  }

  /** Each thread's part of the C heap would otherwise keep the largest frames that it has had. */
  private static void free(Set<Long> twins) {
    twins.forEach(Natives::closeTwin);
    Natives.returnFreeMemory();
  }

  /**
   * Starts a worker, and lends its main thread to this one.
   *
   * @throws PythonStartException if it does not come to serve
   */
  public static Worker start(Launch launch) {
    NativeRuntime.ForWorker python =
        NativeRuntime.findForWorker(launch.executable(), Natives.class);
    Worker worker = new Worker(launch, python);
    try {
      worker.connect();
      return worker;
    } catch (PythonCrashedException e) {
      throw new PythonStartException(python.install() + " did not start. " + e.getMessage(), e);
    } catch (RuntimeException | Error e) {
      // It may lack a thread that would see to this.
      worker.process.destroyForcibly();
      throw e;
    }
  }

  private void connect() {
    Line line = attach(main, addLane(Pipes.MAIN_LANE));
    Workers.add(this);
    supervisor.start();
    Daemons.create("jynx-listener-" + pid, this::listen).start();
    lendMainThread();
    runUntimed(() -> line.run(() -> line.lane.map(main.interrupts)));
    supervisor.liftStartLimit();
    reaper.start();
  }

  private void listen() {
    while (outputHasEnded.getCount() > 0) {
      try {
        listener.run();
        outputHasEnded.countDown();
      } catch (Throwable failure) {
        // A notice may be lost, and with it a thread's wake-up.
        supervisor.kill(new Ending.Cause(Ending.Reason.ABANDON, null, failure));
      }
    }
  }

  private void reap() {
    Line line = lineOf(interpreter.frames.current());
    line.isReapers = true;
    runUntimed(() -> Housekeeping.reap(interpreter));
  }

  /** Has this thread's calls run on Python's main thread, until {@link #takeBackMainThread}. */
  public void lendMainThread() {
    interpreter.frames.lendMain(main);
  }

  public void takeBackMainThread() {
    interpreter.frames.takeBackMain();
  }

  /** Runs the action with no deadline on this thread's calls. */
  public void runUntimed(Runnable action) {
    interpreter.frames.runOnOneThread(
        () -> {
          Call call = lineOf(interpreter.frames.current()).call;
          boolean wasExempt = call.isExempt;
          call.isExempt = true;
          try {
            action.run();
          } finally {
            call.isExempt = wasExempt;
          }
        });
  }

  /**
   * Runs the last operations and Python's exit handlers, as far as the time allows, and returns
   * when the process has ended.
   */
  public void close(Runnable lastOperations) {
    boolean isBusy = lines.stream().anyMatch(it -> it.call.number() != 0 && !it.isReapers);
    // A call that is running may have the GIL, and never give it up.
    long nanos =
        isBusy ? Supervisor.GRACE_NANOS : TimeUnit.MILLISECONDS.toNanos(Exit.limitMillis());
    supervisor.expectEnd(nanos + Supervisor.GRACE_NANOS);
    try {
      if (!hasEnded()) {
        runUntimed(lastOperations);
      }
    } catch (RuntimeException e) {
      if (!hasEnded()) {
        throw e;
      }
    } finally {
      command(Command.QUIT, Pipes.MAIN_LANE, TimeUnit.NANOSECONDS.toMillis(nanos));
      Uninterrupted.await(isGone, Long.MAX_VALUE);
    }
  }

  /** Ends a worker that Java cannot go on talking to, and returns when it has ended. */
  void abandon(Throwable thrown) {
    // The talk may have broken off because it was dying.
    Uninterrupted.within(10, nanos -> process.waitFor(nanos, TimeUnit.NANOSECONDS));
    if (process.isAlive()) {
      supervisor.kill(new Ending.Cause(Ending.Reason.ABANDON, null, thrown));
    }
    Uninterrupted.await(isGone, Long.MAX_VALUE);
  }

  /** Returns whether it has ended in that time. */
  boolean awaitEnd(long millis) {
    Uninterrupted.await(isGone, millis);
    return hasEnded();
  }

  /** Has the supervisor run the action when the worker has ended. It must not block. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on the action.
  void whenEnded(Runnable action) {
    onEnd.thenRun(action);
  }

  /** Called by the supervisor, once the process is gone. */
  void end(Ending how) {
    Workers.remove(this);
    ending = how;
    try {
      Converter.forgetEnded();
      onEnd.complete(this);
      for (Lane lane : lanes.values()) {
        lane.ring();
        lane.close();
      }
      reaper.interrupt();
      dumps.abandon();
      Counts.ENDED_CALLS.addAndGet(interpreter.frames.calls());
      interpreter.javaObjects.abandon();
      // It closes the pipes.
      process.destroyForcibly();
    } finally {
      isGone.countDown();
    }
    Observers.leave();
  }

  /** Asks for its threads' Python frames. The result waits for them. */
  public Supplier<String> startDump() {
    return dumps.start(this);
  }

  void awaitLastOutput(long millis) {
    Uninterrupted.await(outputHasEnded, millis);
  }

  /** What a call on that lane throws now that the worker has ended. */
  RuntimeException failureOf(Line line) {
    return Objects.requireNonNull(ending).failure(line.lane, line.call.isOverdue());
  }

  /** What a call throws that was interrupted at its deadline, and has stopped. */
  RuntimeException overdue(List<StackTraceElement> interruptedAt, @Nullable Throwable raised) {
    List<StackTraceElement> stack = Ending.usersOf(interruptedAt);
    // Python may have unwound some frames by the time that it tells Java.
    boolean wasLetThrough =
        raised instanceof PyException it && it.typeName().equals("KeyboardInterrupt");
    if (raised != null && (wasLetThrough || stack.isEmpty())) {
      stack = PythonFrames.in(raised);
    }
    return Ending.timeout(launch, stack, false, raised);
  }

  @Override
  public RuntimeException overdue(@Nullable Throwable raised) {
    return overdue(List.of(), raised);
  }

  void command(int command, int lane, long word) {
    ByteBuffer bytes = ByteBuffer.allocate(Pipes.COMMAND_BYTES);
    OutputStream commands = process.getOutputStream();
    try {
      commands.write(bytes.putInt(command).putInt(lane).putLong(word).array());
      commands.flush();
    } catch (IOException hasEnded) {
      // The supervisor will see to whoever waits.
    }
  }

  private void heed(int notice, int number, long first, long second, String text) {
    Lane lane = lanes.get(number);
    if (notice == Notice.RING && lane != null) {
      lane.ring();
    } else if (notice == Notice.OFFER) {
      (lane != null ? lane : serve(number)).offer(new Lane.Offer(first, second));
    } else if (notice == Notice.REFUSAL && lane != null) {
      lane.refuse(text);
    } else if (notice == Notice.DUMP) {
      dumps.take(first, text);
    } else if (notice == Notice.ORPHANS) {
      hasOrphans.set(true);
    } else if (notice == Notice.LOG && !text.isEmpty()) {
      Log.fromCore(text);
    } else if (notice == Notice.HELLO && !hasSaidHello) {
      hasSaidHello = true;
      pid = first;
    }
  }

  /** Starts a thread for one that Python has started, and that is calling Java. */
  private Lane serve(int number) {
    Lane lane = addLane(number);
    Runnable work =
        () -> {
          Line line = attach(interpreter.frames.current(), lane);
          line.serveQuestions();
          detach(line);
        };
    Daemons.create("jynx-python-" + pid + "-" + number, work).start();
    supervisor.notice();
    return lane;
  }

  private Lane addLane(int number) {
    Lane lane = new Lane(this, number);
    lanes.put(number, lane);
    return lane;
  }

  private Line attach(Frame frame, Lane lane) {
    Line line = new Line(this, frame, lane);
    frame.attachment = line;
    lines.add(line);
    return line;
  }

  private void detach(Line line) {
    lines.remove(line);
    lanes.remove(line.lane.number);
    line.lane.close();
  }

  private Line lineOf(Frame frame) {
    if (frame.attachment instanceof Line line) {
      return line;
    }
    Lane lane = addLane(lastLane.addAndGet(2));
    command(Command.OPEN, lane.number, frame.isVirtual ? 1 : 0);
    return attach(frame, lane);
  }

  /** A thread that found no lane gets another try with its next call. */
  void forget(Line line) {
    line.frame.attachment = null;
    detach(line);
  }

  Iterable<Line> lines() {
    return lines;
  }

  @Override
  public long cross(Frame frame, long code, int operands, int keywords, int start, int end) {
    Line line = lineOf(frame);
    if (headroom != null && frame.depth == 1 && !line.isReapers) {
      headroom.ensure();
    }
    return line.request(code, (long) operands << 32 | keywords, start, end);
  }

  @Override
  public long openContext(boolean isVirtualThread) {
    long twin = Natives.openTwin();
    twins.add(twin);
    return twin;
  }

  @Override
  public void closeContext(Frame frame) {
    if (frame.attachment instanceof Line line) {
      detach(line);
    }
    if (twins.remove(frame.ownContext)) {
      Natives.closeTwin(frame.ownContext);
    }
  }

  @Override
  public int runningCall(Frame frame) {
    return frame.attachment instanceof Line line ? line.call.number() : 0;
  }

  @Override
  public void interrupt(Frame frame, int call) {
    if (frame.attachment instanceof Line line) {
      command(Command.INTERRUPT, line.lane.number, call);
    }
  }

  @Override
  public void orphanLocals(long locals) {
    command(Command.ORPHAN, Pipes.MAIN_LANE, locals);
  }

  /** It says so once. Only the reaper asks before it releases. */
  @Override
  public boolean hasOrphans() {
    return Thread.currentThread() == reaper ? hasOrphans.getAndSet(false) : hasOrphans.get();
  }

  /** A worker has one host. */
  @Override
  public int host() {
    return 0;
  }

  @Override
  public boolean isFreeThreaded() {
    return isFreeThreaded;
  }

  @Override
  public Remote remote() {
    return this;
  }

  @Override
  public long pid() {
    return pid;
  }

  @Override
  public long memoryLimit() {
    return launch.memoryLimit();
  }

  @Override
  public boolean hasEnded() {
    return ending != null;
  }

  @Override
  public ByteBuffer fetch(Frame frame, long address, int bytes) {
    return new Transfers(lineOf(frame)).fetch(address, bytes);
  }

  @Override
  public void put(Frame frame, Items items, long address) {
    new Transfers(lineOf(frame)).put(items, address);
  }

  @Override
  public void sync(Frame frame, Items items, long job) {
    new Transfers(lineOf(frame)).sync(items, job);
  }

  @Override
  public void monitor(Frame frame, Object object, boolean enter) {
    lineOf(frame).monitor(object, enter);
  }

  @Override
  public void begin(Background work) {
    supervisor.begin(work);
  }

  @Override
  public void finish(Background work) {
    supervisor.finish(work);
  }
}
