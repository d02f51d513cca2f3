package dev.jynx.internal.upcall;

import dev.jynx.Py;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.types.Cast;
import dev.jynx.internal.types.JavaObjectCodec;
import dev.jynx.internal.types.Layouts;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Status;
import org.jspecify.annotations.Nullable;

/** The answer to one of Python's calls. */
public final class Reply extends Encoder {
  static final Object[] NO_OPERANDS = {};

  Reply(Interpreter interpreter, Frame frame) {
    super(interpreter, frame);
  }

  /** Writes a whole reply at {@code start} that has Python raise, and returns its end. */
  static int fail(
      Interpreter interpreter,
      Frame frame,
      int start,
      Throwable thrown,
      @Nullable Object[] operands) {
    frame.top = start;
    Reply reply = new Reply(interpreter, frame);
    reply.putByte(Status.FAILURE);
    // A thread that Python started has no Java caller to stop for, so it sees Java's exception.
    boolean stopsCall = thrown instanceof InterruptedException && frame.depth > 0;
    reply.write(
        Failures.toRaise(
            interpreter, stopsCall ? frame.interrupts.consumedBy(thrown, frame) : thrown));
    try {
      return reply.deliver(start, operands);
    } catch (RuntimeException codecFailed) {
      if (operands.length == 0) {
        throw codecFailed;
      }
      // A plugin's codec cannot refresh a stub. The first failure is the one to raise.
      reply.discard();
      return fail(interpreter, frame, start, thrown, NO_OPERANDS);
    }
  }

  /** Adds the partly mirrored operands, which the call may have changed, and returns the end. */
  int deliver(int start, @Nullable Object[] operands) {
    int count = 0;
    int countAt = frame.claim(Integer.BYTES);
    for (Object operand : operands) {
      Object object = Cast.strip(operand);
      if (object != null && Layouts.canChange(object)) {
        JavaObjectCodec.writeWrapped(this, object);
        count++;
      }
    }
    frame.memory().putInt(countAt, count);
    writeMirrors();
    if (mentionsHandles()) {
      frame.retain(start, this);
    }
    return seal();
  }

  /** {@code jynx.to_python} makes a list of an array of primitives, where {@link Py#copy} packs. */
  @Override
  public Object toCopy(Object value) {
    Class<?> component = value.getClass().getComponentType();
    return component != null && component.isPrimitive() ? CollectionProtocols.asList(value) : value;
  }
}
