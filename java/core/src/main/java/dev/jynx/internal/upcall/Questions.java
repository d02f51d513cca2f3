package dev.jynx.internal.upcall;

import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Opening;
import dev.jynx.internal.wire.Protocol;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gives each of Python's calls the frame and the context class loader that it is served with. */
public final class Questions {
  /** The frames that the core uses for greenlets, numbered from 1. */
  private final List<Frame> spares = new CopyOnWriteArrayList<>();

  private final Interpreter interpreter;
  private final Upcalls upcalls;

  private static final ClassLoader SYSTEM_LOADER = ClassLoader.getSystemClassLoader();

  public Questions(Interpreter interpreter) {
    this.interpreter = interpreter;
    upcalls = new Upcalls(interpreter);
  }

  /** Serves the question that the core's word stands for. */
  public long answer(Frame frame, long word) {
    int high = (int) (word >> 32);
    return (int) word == Protocol.QUESTION
        ? upcalls.serve(frame, high)
        : answerOnSpare(frame, spares.get(high - 1));
  }

  private long answerOnSpare(Frame frame, Frame spare) {
    frame.swapWith(spare);
    try {
      return upcalls.serve(frame, frame.movesOfSpare());
    } finally {
      frame.swapWith(spare);
    }
  }

  /** As {@link #answer}, for a word that the core could not return. It may ask for a context. */
  public long answerCall(long word) {
    if (word == Opening.SPARE) {
      return openSpare().ownContext;
    }
    Frame frame = interpreter.frames.current();
    return word == Opening.OWN ? hold(frame) : answerOnAnyThread(frame, word);
  }

  /** As {@link #answer}, also for a thread that runs no operation. */
  public long answerOnAnyThread(Frame frame, long word) {
    return frame.depth == 0 ? answerWithLoader(frame, word) : answer(frame, word);
  }

  private synchronized Frame openSpare() {
    Frame spare = interpreter.frames.open(false);
    spare.markSpare(spares.size() + 1);
    spares.add(spare);
    return spare;
  }

  /** A worker numbers its spare contexts itself, and Java's copies are made as they are named. */
  public Frame spare(int number) {
    while (spares.size() < number) {
      openSpare();
    }
    return spares.get(number - 1);
  }

  private static long hold(Frame frame) {
    frame.isKept = true;
    return frame.context;
  }

  /**
   * A thread that Python started has no loader of its own, and may work for many namespaces. It has
   * an application's only during a call, so that it keeps none alive. One that it sets itself
   * stays.
   */
  private long answerWithLoader(Frame frame, long word) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    if (before != null && before != SYSTEM_LOADER) {
      return answer(frame, word);
    }
    Frame asker = (int) word == Protocol.QUESTION ? frame : spares.get((int) (word >> 32) - 1);
    ClassLoader loader = interpreter.namespace(asker.askingNamespace()).loader();
    if (loader == before) {
      return answer(frame, word);
    }
    thread.setContextClassLoader(loader);
    try {
      return answer(frame, word);
    } finally {
      if (thread.getContextClassLoader() == loader && loader != SYSTEM_LOADER) {
        thread.setContextClassLoader(before);
      }
    }
  }
}
