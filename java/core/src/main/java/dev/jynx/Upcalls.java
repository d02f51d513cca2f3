package dev.jynx;

import org.jspecify.annotations.Nullable;

/** Serves Python's calls into Java. Whatever is thrown here is raised there. */
final class Upcalls {
  /** The target that stands for the namespace whose operation the thread is running. */
  private static final int CALLING_NAMESPACE = -1;

  private Upcalls() {}

  /** Serves the frame's question, writes the reply above it, and returns its end or word. */
  static long serve(Frame frame, int moves) {
    long header = frame.question.getLong(0);
    long target = frame.question.getLong(Long.BYTES);
    long span = frame.question.getLong(2 * Long.BYTES);
    int op = (int) header & 0xff;
    int start = (int) (span >> 32);
    int end = (int) span;
    int outerTop = frame.top;
    frame.follow(moves);
    frame.release(start);
    frame.top = end;
    try {
      return op == Upcall.CALL_DIRECT
          ? serveDirect(frame, header >> Byte.SIZE, target, start, end)
          : serveMessage(frame, header, target, start, end);
    } finally {
      frame.top = outerTop;
      if (frame.interrupts.isActive) {
        frame.interrupts.returnToPython(frame.depth);
      }
    }
  }

  private static long serveDirect(Frame frame, long kinds, long target, int start, int end) {
    try {
      int last = end - Integer.BYTES;
      for (int i = frame.memory().getInt(last); i > 0; i--) {
        JavaObjects.release(frame.memory().getLong(last - i * Long.BYTES));
      }
      MemberTable.Callee callee = callee(target);
      DirectCall linked = callee.direct(kinds, frame, start);
      if (linked != null) {
        return linked.run(frame, start);
      }
      int replyEnd = call(callee, Words.readAll(frame, start, kinds), frame, end);
      return Words.answer(Word.MESSAGE, replyEnd, frame, start);
    } catch (Throwable thrown) {
      int replyEnd = Reply.fail(frame, end, thrown, Reply.NO_OPERANDS);
      return Words.answer(Word.MESSAGE, replyEnd, frame, start);
    }
  }

  private static int call(
      MemberTable.Callee callee, @Nullable Object[] operands, Frame frame, int end) {
    Reply reply = new Reply(frame);
    try {
      reply.putByte(Status.VALUE);
      callee.call(operands, reply);
      return reply.deliver(end, operands);
    } catch (Throwable thrown) {
      reply.discard();
      return Reply.fail(frame, end, thrown, operands);
    }
  }

  private static int serveMessage(Frame frame, long header, long target, int start, int end) {
    int op = (int) header & 0xff;
    Decoder request = new Decoder(frame, Namespace.numbered(frame.namespace), start, end);
    Reply reply = new Reply(frame);
    @Nullable Object[] operands = Reply.NO_OPERANDS;
    try {
      reply.putByte(Status.VALUE);
      try {
        if (op != Upcall.WRITE && op != Upcall.WEAKEN) {
          operands = read(request, (int) (header >> Byte.SIZE));
        }
        run(op, target, request, operands, reply);
      } finally {
        request.close();
      }
      return reply.deliver(end, operands);
    } catch (Throwable thrown) {
      reply.discard();
      return Reply.fail(frame, end, thrown, operands);
    }
  }

  private static @Nullable Object[] read(Decoder request, int count) {
    @Nullable Object[] operands = new Object[count];
    for (int i = 0; i < count; i++) {
      int tag = request.getTag();
      operands[i] =
          Decoder.formOf(tag) == Form.CONTENT
                  && Codecs.at(Decoder.indexOf(tag)) instanceof JavaObjectCodec stubs
              ? stubs.readArgument(request)
              : request.read(tag);
    }
    return operands;
  }

  /** Writes one value as the result. */
  private static void run(
      int op, long target, Decoder request, @Nullable Object[] operands, Reply reply)
      throws Throwable {
    switch (op) {
      case Upcall.CALL -> callee(target).call(operands, reply);
      case Upcall.WRITE -> {
        Output.write(namespace(target, request), request);
        reply.write(null);
      }
      case Upcall.WEAKEN -> reply.write(CycleGraph.replace(request));
      case Upcall.SYNCHRONISE -> {
        AroundCall.run(reply.frame, request.namespace, (int) target & 0xff, (int) (target >> 8));
        reply.write(null);
      }
      case Upcall.INTERRUPTED -> {
        reply.frame.interrupts.raised(reply.frame.depth);
        reply.write(null);
      }
      case Upcall.STRENGTHEN -> {
        CycleGraph.strengthenFrom(target);
        reply.write(null);
      }
      case Upcall.SIGNATURES -> reply.write(callee(target).signatures());
      case Upcall.VIEW_OF -> reply.write(new ClassView(JavaObjects.get((int) target).getClass()));
      case Upcall.FIND_CLASS -> reply.write(find(namespace(target, request), operands[0]));
      case Upcall.HAS_PACKAGE -> {
        ClassLoader loader = ClassFinder.loaderOf(namespace(target, request));
        reply.write(ClassFinder.has(loader, String.valueOf(operands[0])));
      }
      default -> new Services(operands).run(op, reply);
    }
  }

  private static MemberTable.Callee callee(long target) {
    return ((MemberTable) JavaObjects.get((int) (target >> 32))).callee((int) target);
  }

  private static Namespace namespace(long target, Decoder request) {
    return target == CALLING_NAMESPACE ? request.namespace : Namespace.numbered((int) target);
  }

  private static @Nullable ClassView find(Namespace namespace, @Nullable Object name) {
    if (name instanceof Class<?> type) {
      return new ClassView(type);
    } else if (!(name instanceof String text)) {
      throw Raise.typeError("A Java class is named by a str or a java.lang.Class.");
    } else {
      Class<?> found = ClassFinder.find(ClassFinder.loaderOf(namespace), text);
      return found == null ? null : new ClassView(found);
    }
  }
}
