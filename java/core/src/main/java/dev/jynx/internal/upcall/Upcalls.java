package dev.jynx.internal.upcall;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.internal.PythonFrames;
import dev.jynx.internal.Raise;
import dev.jynx.internal.convert.Results;
import dev.jynx.internal.crossing.AroundCall;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.reflect.ClassFinder;
import dev.jynx.internal.types.JavaObjectCodec;
import dev.jynx.internal.wire.ContextLayout;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Protocol;
import dev.jynx.internal.wire.Status;
import dev.jynx.internal.wire.Upcall;
import dev.jynx.internal.wire.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Serves one interpreter's calls into Java. Whatever is thrown here is raised there. */
public final class Upcalls {

  private final Interpreter interpreter;

  public Upcalls(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /** Serves the frame's question, writes the reply above it, and returns its end or word. */
  public long serve(Frame frame, int moves) {
    long header = frame.question.getLong(ContextLayout.QUESTION_AT);
    long target = frame.question.getLong(ContextLayout.TARGET_AT);
    long span = frame.question.getLong(ContextLayout.SPAN_AT);
    int op = lowBits(header, Protocol.OPERANDS_SHIFT);
    int start = (int) (span >> 32);
    int end = (int) span;
    int outerTop = frame.top;
    frame.follow(moves);
    frame.release(start);
    frame.top = end;
    try {
      return op == Upcall.CALL_DIRECT
          ? serveDirect(frame, header >> Protocol.OPERANDS_SHIFT, target, start, end)
          : serveMessage(frame, header, target, start, end);
    } finally {
      frame.top = outerTop;
      if (frame.interrupts.isActive) {
        frame.interrupts.returnToPython(frame.depth);
      }
    }
  }

  /** Where the reply ends that {@link #serve} has written, given the word that it returned. */
  public static int endOfReply(Frame frame, long header, long span, long word) {
    int kind = frame.memory().get((int) (span >> 32));
    boolean isOnlyAWord =
        lowBits(header, Protocol.OPERANDS_SHIFT) == Upcall.CALL_DIRECT
            && kind != Word.TEXT
            && kind != Word.MESSAGE;
    return (int) (isOnlyAWord ? span : word);
  }

  private static int lowBits(long word, int count) {
    return (int) word & ((1 << count) - 1);
  }

  private long serveDirect(Frame frame, long kinds, long target, int start, int end) {
    try {
      int last = end - Integer.BYTES;
      for (int i = frame.memory().getInt(last); i > 0; i--) {
        interpreter.javaObjects.release(frame.memory().getLong(last - i * Long.BYTES));
      }
      MemberTable.Callee callee = callee(target);
      DirectCall compiled = callee.direct(interpreter, kinds, frame, start);
      if (compiled != null) {
        return compiled.run(frame, start);
      }
      int replyEnd =
          call(callee, Words.readAll(interpreter.javaObjects, frame, start, kinds), frame, end);
      return Words.answer(Word.MESSAGE, replyEnd, frame, start);
    } catch (Throwable thrown) {
      int replyEnd = Reply.fail(interpreter, frame, end, thrown, Reply.NO_OPERANDS);
      return Words.answer(Word.MESSAGE, replyEnd, frame, start);
    }
  }

  private int call(MemberTable.Callee callee, @Nullable Object[] operands, Frame frame, int end) {
    Reply reply = new Reply(interpreter, frame);
    try {
      reply.putByte(Status.VALUE);
      callee.call(operands, reply);
      return reply.deliver(end, operands);
    } catch (Throwable thrown) {
      reply.discard();
      return Reply.fail(interpreter, frame, end, thrown, operands);
    }
  }

  private int serveMessage(Frame frame, long header, long target, int start, int end) {
    int op = lowBits(header, Protocol.OPERANDS_SHIFT);
    Decoder request = new Decoder(frame, interpreter.namespace(frame.namespace), start, end);
    Reply reply = new Reply(interpreter, frame);
    @Nullable Object[] operands = Reply.NO_OPERANDS;
    try {
      reply.putByte(Status.VALUE);
      try {
        if (op != Upcall.WRITE) {
          operands = read(request, (int) (header >> Protocol.OPERANDS_SHIFT));
        }
        run(op, target, request, operands, reply);
      } finally {
        request.close();
      }
      return reply.deliver(end, operands);
    } catch (Throwable thrown) {
      reply.discard();
      return Reply.fail(interpreter, frame, end, thrown, operands);
    }
  }

  private @Nullable Object[] read(Decoder request, int count) {
    @Nullable Object[] operands = new Object[count];
    for (int i = 0; i < count; i++) {
      int tag = request.getTag();
      operands[i] =
          Decoder.formOf(tag) == Form.CONTENT && interpreter.codecAt(Decoder.indexOf(tag)).isStub()
              ? JavaObjectCodec.readArgument(request)
              : request.read(tag);
    }
    return operands;
  }

  /** Writes one value as the result. */
  private void run(int op, long target, Decoder request, @Nullable Object[] operands, Reply reply)
      throws Throwable {
    switch (op) {
      case Upcall.CALL -> callee(target).call(operands, reply);
      case Upcall.WRITE -> reply.write(Output.write(namespace(target, request), request));
      case Upcall.WEAKEN -> reply.write(replaceCycles(request, target != 0));
      case Upcall.SYNCHRONISE -> {
        AroundCall.run(
            reply.frame,
            request.namespace,
            lowBits(target, Protocol.STEP_BITS),
            (int) (target >> Protocol.STEP_BITS));
        reply.write(null);
      }
      case Upcall.INTERRUPTED -> {
        reply.frame.interrupts.raised(reply.frame.depth);
        reply.frame.interrupts.raisedAt = pythonFrames(operands);
        reply.write(null);
      }
      case Upcall.INTERRUPT_LOST -> reply.write(reply.frame.interrupts.repeat(reply.frame.depth));
      case Upcall.STRENGTHEN -> {
        interpreter.javaObjects.cycles.strengthenFrom(request.viewBytes());
        reply.write(null);
      }
      case Upcall.SIGNATURES -> reply.write(callee(target).signatures());
      case Upcall.PARAMETERS -> reply.write(callee(target).parameters());
      case Upcall.DESERIALISE -> {
        ClassLoader loader = namespace(target, request).loader();
        Results.write(
            reply, Deserialiser.read((byte[]) Objects.requireNonNull(operands[0]), loader));
      }
      case Upcall.VIEW_OF ->
          reply.write(new ClassView(interpreter.javaObjects.get((int) target).getClass()));
      case Upcall.FIND_CLASS -> reply.write(find(namespace(target, request), operands[0]));
      case Upcall.HAS_PACKAGE -> {
        ClassLoader loader = namespace(target, request).loader();
        reply.write(ClassFinder.has(loader, String.valueOf(operands[0])));
      }
      default -> new Services(interpreter, operands).run(op, reply);
    }
  }

  private static List<StackTraceElement> pythonFrames(@Nullable Object[] places) {
    List<StackTraceElement> frames = new ArrayList<>();
    for (int at = 0; at < places.length; at += 3) {
      int line = ((Long) Objects.requireNonNull(places[at + 2])).intValue();
      frames.add(PythonFrames.of(String.valueOf(places[at]), String.valueOf(places[at + 1]), line));
    }
    return frames;
  }

  private byte[] replaceCycles(Decoder request, boolean collectNow) {
    try {
      return interpreter.javaObjects.cycles.replace(request.viewBytes(), collectNow, API);
    } catch (OutOfMemoryError | StackOverflowError e) {
      // Python is frozen, and raising would run its code.
      return new byte[0];
    }
  }

  private MemberTable.Callee callee(long target) {
    return ((MemberTable) interpreter.javaObjects.get((int) (target >> 32))).callee((int) target);
  }

  private Namespace namespace(long target, Decoder request) {
    return target == Protocol.CALLING_NAMESPACE
        ? request.namespace
        : interpreter.namespace((int) target);
  }

  private static @Nullable ClassView find(Namespace namespace, @Nullable Object name) {
    if (name instanceof Class<?> type) {
      return new ClassView(type);
    } else if (!(name instanceof String text)) {
      throw Raise.typeError("A Java class is named by a str or a java.lang.Class.");
    } else {
      Class<?> found = ClassFinder.find(namespace.loader(), text);
      return found == null ? null : new ClassView(found);
    }
  }
}
