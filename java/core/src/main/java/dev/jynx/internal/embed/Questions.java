package dev.jynx.internal.embed;

import dev.jynx.internal.upcall.Upcalls;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Opening;
import dev.jynx.internal.wire.Protocol;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gives each of Python's calls the frame and the context class loader that it is served with. */
final class Questions {
  /** The frames that the core uses for greenlets, numbered from 1. */
  private static final List<Frame> SPARES = new CopyOnWriteArrayList<>();

  private static final Upcalls UPCALLS = new Upcalls(InProcess.INTERPRETER);

  private static final ClassLoader SYSTEM_LOADER = ClassLoader.getSystemClassLoader();

  private Questions() {}

  /** Serves the question that the core's word stands for. */
  static long answer(Frame frame, long word) {
    int high = (int) (word >> 32);
    return (int) word == Protocol.QUESTION
        ? UPCALLS.serve(frame, high)
        : answerOnSpare(frame, SPARES.get(high - 1));
  }

  private static long answerOnSpare(Frame frame, Frame spare) {
    frame.swapWith(spare);
    try {
      return UPCALLS.serve(frame, frame.movesOfSpare());
    } finally {
      frame.swapWith(spare);
    }
  }

  /** As {@link #answer}, for a word that the core could not return. It may ask for a context. */
  static long answerCall(long word) {
    if (word == Opening.SPARE) {
      return openSpare();
    }
    Frame frame = InProcess.INTERPRETER.frames.current();
    if (word == Opening.OWN) {
      return hold(frame);
    }
    return frame.depth == 0 ? answerWithLoader(frame, word) : answer(frame, word);
  }

  private static synchronized long openSpare() {
    Frame spare = InProcess.INTERPRETER.frames.open(false);
    spare.markSpare(SPARES.size() + 1);
    SPARES.add(spare);
    return spare.ownContext;
  }

  private static long hold(Frame frame) {
    frame.isHeldByCore = true;
    return frame.context;
  }

  /**
   * A thread that Python started has no loader of its own, and may work for many namespaces. It has
   * an application's only during a call, so that it keeps none alive. One that it sets itself
   * stays.
   */
  private static long answerWithLoader(Frame frame, long word) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    if (before != null && before != SYSTEM_LOADER) {
      return answer(frame, word);
    }
    Frame asker = (int) word == Protocol.QUESTION ? frame : SPARES.get((int) (word >> 32) - 1);
    ClassLoader loader = InProcess.INTERPRETER.namespace(asker.askingNamespace()).loader();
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
