package dev.jynx;

/** Serves Python's calls into Java. Whatever is thrown here is raised there. */
final class Upcalls {
  /** The target that stands for the namespace whose operation the thread is running. */
  private static final int CALLING_NAMESPACE = -1;

  private Upcalls() {}

  /** Reads the request in {@code span}, writes the reply above it, and returns the reply's end. */
  static long serve(long header, long target, long span, int moves) {
    Frame frame = Frames.current();
    int op = (int) header & 0xff;
    if (op == Upcall.OPEN_CONTEXT) {
      return frame.context;
    }
    int start = (int) (span >> 32);
    int end = (int) span;
    int outerTop = frame.top;
    frame.follow(moves);
    frame.release(start);
    frame.top = end;
    try {
      Decoder request = new Decoder(frame, Namespace.numbered(frame.namespace), start, end);
      Encoder reply = new Encoder(frame);
      try {
        reply.putByte(Status.VALUE);
        try {
          run(op, target, request, reply);
        } finally {
          request.close();
        }
        return deliver(reply, end);
      } catch (Throwable thrown) {
        reply.discard();
        frame.top = end;
        reply = new Encoder(frame);
        reply.putByte(Status.FAILURE);
        reply.write(Failures.toRaise(thrown));
        return deliver(reply, end);
      }
    } finally {
      frame.top = outerTop;
    }
  }

  private static int deliver(Encoder reply, int start) {
    reply.writeMirrors();
    if (reply.mentionsHandles()) {
      reply.frame.retain(start, reply);
    }
    return reply.seal();
  }

  /** Writes one value as the result. */
  private static void run(int op, long target, Decoder request, Encoder reply) throws Throwable {
    switch (op) {
      case Upcall.WRITE -> {
        Namespace namespace =
            target == CALLING_NAMESPACE ? request.namespace : Namespace.numbered((int) target);
        Output.write(namespace, request);
        reply.write(null);
      }
      case Upcall.WEAKEN -> reply.write(CycleGraph.replace(request));
      case Upcall.STRENGTHEN -> {
        CycleGraph.strengthenFrom(target);
        reply.write(null);
      }
      default -> throw new IllegalStateException("Python asked for the unknown operation " + op);
    }
  }
}
