package dev.jynx.internal.upcall;

import dev.jynx.internal.convert.Results;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.types.JavaObjectCodec;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Protocol;
import dev.jynx.internal.wire.Status;
import dev.jynx.internal.wire.Word;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * The operands and the result of a direct call, which has one word for each and no tags. The core's
 * {@code direct.rs} describes the format. {@link DirectCall} finds these methods by name.
 */
final class Words {

  private Words() {}

  static int count(long kinds) {
    return (Long.SIZE - Long.numberOfLeadingZeros(kinds) + Protocol.KIND_BITS - 1)
        / Protocol.KIND_BITS;
  }

  static int kindAt(long kinds, int position) {
    return (int) (kinds >> (Protocol.KIND_BITS * position)) & ((1 << Protocol.KIND_BITS) - 1);
  }

  /** The operands, as a message would give them. */
  static @Nullable Object[] readAll(JavaObjects held, Frame frame, int start, long kinds) {
    @Nullable Object[] operands = new Object[count(kinds)];
    for (int i = 0; i < operands.length; i++) {
      operands[i] =
          switch (kindAt(kinds, i)) {
            case Word.INT, Word.LONG -> (Object) readLong(i, frame, start);
            case Word.DOUBLE -> (Object) readDouble(i, frame, start);
            case Word.BOOL -> (Object) readBool(i, frame, start);
            case Word.TEXT -> readText(i, frame, start);
            case Word.STUB -> JavaObjectCodec.asArgument(readStub(held, i, frame, start));
            default -> null;
          };
    }
    return operands;
  }

  static long readLong(int position, Frame frame, int start) {
    return frame.memory().getLong(start + position * Long.BYTES);
  }

  static int readInt(int position, Frame frame, int start) {
    return (int) readLong(position, frame, start);
  }

  static double readDouble(int position, Frame frame, int start) {
    return Double.longBitsToDouble(readLong(position, frame, start));
  }

  static boolean readBool(int position, Frame frame, int start) {
    return readLong(position, frame, start) != 0;
  }

  static String readText(int position, Frame frame, int start) {
    int at = readInt(position, frame, start);
    return frame.text(at + Integer.BYTES, frame.memory().getInt(at));
  }

  static Object readStub(JavaObjects held, int position, Frame frame, int start) {
    return held.get(readInt(position, frame, start));
  }

  /** Says what the word is that the upcall returns, and returns it. */
  static long answer(int kind, long word, Frame frame, int start) {
    frame.memory().put(start, (byte) kind);
    return word;
  }

  static long writeNone(Frame frame, int start) {
    return answer(Word.NONE, 0, frame, start);
  }

  static long writeLong(long result, Frame frame, int start) {
    return answer(Word.LONG, result, frame, start);
  }

  static long writeDouble(double result, Frame frame, int start) {
    return answer(Word.DOUBLE, Double.doubleToRawLongBits(result), frame, start);
  }

  static long writeBool(boolean result, Frame frame, int start) {
    return answer(Word.BOOL, result ? 1 : 0, frame, start);
  }

  static long writeText(@Nullable String result, Frame frame, int start) {
    if (result == null) {
      return writeNone(frame, start);
    }
    frame.putText(result);
    return answer(Word.TEXT, frame.top, frame, start);
  }

  static long writeObject(
      Interpreter interpreter,
      @Nullable Type declared,
      @Nullable Object result,
      Frame frame,
      int start) {
    if (result == null || result instanceof String) {
      return writeText((String) result, frame, start);
    } else if (result instanceof Long || result instanceof Integer) {
      return writeLong(((Number) result).longValue(), frame, start);
    } else if (result instanceof Double number) {
      return writeDouble(number, frame, start);
    }
    int end = frame.top;
    Reply reply = new Reply(interpreter, frame);
    try {
      reply.putByte(Status.VALUE);
      Results.write(reply, result, declared);
      return answer(Word.MESSAGE, reply.deliver(end, Reply.NO_OPERANDS), frame, start);
    } catch (RuntimeException | Error e) {
      reply.discard();
      throw e;
    }
  }

  /** For an object whose stub has no mirrored bytes. {@code lookups} is from before it was made. */
  static long writeNew(
      JavaObjects held, int classNumber, Object made, int lookups, Frame frame, int start) {
    held.pressure.check(made);
    long word = (long) classNumber << 32 | held.sendNew(made, lookups);
    return answer(Word.STUB, word, frame, start);
  }
}
