package dev.jynx.internal.worker;

import dev.jynx.internal.upcall.Upcalls;
import dev.jynx.internal.wire.ContextLayout;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Intent;
import dev.jynx.internal.wire.LaneLayout;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Packet;
import dev.jynx.internal.wire.Protocol;
import dev.jynx.internal.wire.Transport;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * One thread's talk with its thread in a worker: requests and answers out, replies and questions
 * in. Each side has its own copy of the frame, and a message lies at the same offsets in both.
 */
final class Line {
  /** More greenlets than this never wait for Java at once. */
  private static final int MAX_SPARES = 1 << 16;

  final Frame frame;
  final Lane lane;
  final Call call;
  final WeakReference<Line> weakly = new WeakReference<>(this);
  final Worker worker;

  /** How many exchanges are open, each inside a question of the last. */
  private int nesting;

  private boolean isAnswering;

  /** Its calls are no sign that the worker is in use. */
  volatile boolean isReapers;

  /** Whether something was thrown half-way, after which a reply could be another request's. */
  private boolean isBroken;

  /** The frame that the last packet was for, and where its payload ended there. */
  private Frame addressee;

  private int payloadEnd;

  /** The monitors that Python has entered, once for each time. */
  private final List<Object> monitors = new ArrayList<>();

  Line(Worker worker, Frame frame, Lane lane) {
    this.worker = worker;
    this.frame = frame;
    this.lane = lane;
    addressee = frame;
    call = new Call(worker, this);
  }

  /** Whether this thread is running Java code that the worker has called. */
  boolean isAnsweringHere() {
    return isAnswering && frame.isCurrent();
  }

  /** As {@link Transport#cross}. */
  long request(long code, long counts, int start, int end) {
    begin();
    try {
      send(Packet.REQUEST, frame, start, end);
      lane.putWords(code, counts, (long) start << 32 | end, frame.locals());
      int kind;
      while ((kind = receive()) == Packet.QUESTION) {
        answer();
      }
      if (kind == Packet.REPLY) {
        return outcome(end);
      }
      expect(Packet.REFUSAL, kind);
      byte[] reason = new byte[payloadEnd - end];
      frame.memory().get(end, reason);
      throw new Lane.Gone(new String(reason, StandardCharsets.UTF_8));
    } catch (Lane.Gone gone) {
      throw failure(gone);
    } catch (RuntimeException | Error e) {
      // A full stack may allow no more than this.
      isBroken = true;
      throw broken(e);
    } finally {
      finish();
    }
  }

  private long outcome(int requestEnd) {
    long word = lane.word(0);
    if (nesting == 1 && frame.isVirtual) {
      frame.setLocals(lane.word(1));
    }
    if ((int) word == Protocol.UNANSWERED) {
      return word;
    } else if ((int) word != payloadEnd || payloadEnd <= requestEnd) {
      throw new IllegalStateException("It has sent a reply that does not end where it says.");
    }
    return (long) frame.moves() << 32 | payloadEnd;
  }

  /** What two sides do that is no request, such as copying memory. */
  interface Exchange {
    void run() throws Lane.Gone;
  }

  /** Runs it as {@link #request} runs one. */
  void run(Exchange exchange) {
    begin();
    try {
      exchange.run();
    } catch (Lane.Gone gone) {
      throw failure(gone);
    } catch (RuntimeException | Error e) {
      isBroken = true;
      throw broken(e);
    } finally {
      finish();
    }
  }

  /** Serves a thread that Python has started, until that ends. */
  void serveQuestions() {
    try {
      lane.enter();
      try {
        lane.map(frame.interrupts);
        for (int kind; (kind = receive()) != Packet.END; ) {
          expect(Packet.QUESTION, kind);
          answer();
          frame.trim();
        }
      } finally {
        lane.leave();
      }
    } catch (Lane.Gone ended) {
      // Its threads have ended with the worker.
    } catch (RuntimeException | Error e) {
      worker.abandon(e);
    } finally {
      exitMonitors();
    }
  }

  void monitor(Object object, boolean enter) {
    Natives.monitor(object, enter);
    if (enter) {
      monitors.add(object);
      return;
    }
    int last = monitors.size() - 1;
    while (last >= 0 && monitors.get(last) != object) {
      last--;
    }
    if (last >= 0) {
      monitors.remove(last);
    }
  }

  private void exitMonitors() {
    for (Object held : monitors) {
      if (Thread.holdsLock(held)) {
        Natives.monitor(held, false);
      }
    }
    monitors.clear();
  }

  private void begin() {
    try {
      if (worker.hasEnded()) {
        throw new Lane.Gone(null);
      }
      lane.enter();
    } catch (Lane.Gone gone) {
      throw failure(gone);
    }
    if (nesting++ == 0) {
      call.begin();
    }
  }

  private void finish() {
    try {
      if (--nesting == 0) {
        call.finish();
      }
    } finally {
      lane.leave();
    }
  }

  private RuntimeException failure(Lane.Gone gone) {
    call.isAnswered = false;
    if (gone.getMessage() == null) {
      exitMonitors();
      return worker.failureOf(this);
    }
    if (lane.thread() == 0) {
      worker.forget(this);
    }
    return new IllegalStateException("This thread cannot enter the worker: " + gone.getMessage());
  }

  private RuntimeException broken(Throwable thrown) {
    call.isAnswered = false;
    worker.abandon(thrown);
    exitMonitors();
    if (thrown instanceof Error error) {
      throw error;
    }
    return worker.failureOf(this);
  }

  /** Sends all but the last packet of a message. The caller gives that one its words. */
  void send(int kind, Frame source, int start, int end) throws Lane.Gone {
    if (isBroken) {
      throw new IllegalStateException("An earlier call ran out of stack half-way.");
    }
    lane.map(frame.interrupts);
    lane.announce(call.number());
    int spare = source.spareNumber();
    for (int at = start; ; at += LaneLayout.PAYLOAD_BYTES) {
      int length = Math.min(LaneLayout.PAYLOAD_BYTES, end - at);
      boolean isLast = at + length == end;
      lane.advance(Intent.SEND, frame.interrupts);
      lane.describe(isLast ? kind : Packet.PART, spare, at, length, end);
      lane.putPayload(source.memory(), at, length);
      if (isLast) {
        return;
      }
    }
  }

  /** Takes a whole message into its frame, and returns the kind of its last packet. */
  int receive() throws Lane.Gone {
    int kind;
    do {
      lane.advance(Intent.RECEIVE, frame.interrupts);
      kind = lane.kind();
      int spare = lane.spare();
      addressee =
          spare == frame.spareNumber()
                  || kind == Packet.DONE
                  || kind == Packet.FETCH
                  || kind == Packet.END
              ? frame
              : worker.questions.spare(Objects.checkIndex(spare, MAX_SPARES));
      payloadEnd = lane.takePayload(addressee, addressee.top);
    } while (kind == Packet.PART);
    return kind;
  }

  /** Where the message that was last received ends. */
  int payloadEnd() {
    return payloadEnd;
  }

  static void expect(int wanted, int kind) {
    if (kind != wanted) {
      throw new IllegalStateException("It has sent a packet of the kind " + kind + " out of turn.");
    }
  }

  private void answer() throws Lane.Gone {
    Frame asker = addressee;
    long header = lane.word(0);
    long span = lane.word(2);
    int start = (int) (span >> 32);
    int end = (int) span;
    if (end != payloadEnd || start < asker.top || start >= end) {
      throw new IllegalStateException("It has sent a question that is not where it says.");
    }
    asker
        .question
        .putLong(ContextLayout.QUESTION_AT, header)
        .putLong(ContextLayout.TARGET_AT, lane.word(1))
        .putLong(ContextLayout.SPAN_AT, span)
        .putLong(ContextLayout.NAMESPACE_AT, lane.word(3))
        .putLong(ContextLayout.MOVES_AT, asker.moves());
    long question =
        asker == frame
            ? (long) frame.moves() << 32 | Integer.toUnsignedLong(Protocol.QUESTION)
            : (long) asker.spareNumber() << 32 | Integer.toUnsignedLong(Protocol.SPARE_QUESTION);
    long word = 0;
    boolean threw = nesting > 1 && !Natives.hasStackForCall();
    boolean wasAnswering = isAnswering;
    isAnswering = true;
    try {
      Workers.remember(this);
      word = threw ? 0 : worker.questions.answerOnAnyThread(frame, question);
    } catch (Throwable noStackOrHeapLeft) {
      threw = true;
    }
    isAnswering = wasAnswering;
    send(Packet.ANSWER, asker, end, threw ? end : Upcalls.endOfReply(asker, header, span, word));
    lane.putWords(word, threw ? 1 : 0, asker.memory().get(start), 0);
  }
}
