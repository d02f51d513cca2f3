package dev.jynx.internal.wire;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Recent short keys of dicts. Rows repeat their keys, and finding one is faster than making it. */
public final class KeyCache {
  /** A key is compared as two words. */
  public static final int MAX_LENGTH = 2 * Long.BYTES;

  private static final int PLACE_BITS = 11;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Each is at the place that its text hashes to, until another takes that. */
  private static final @Nullable Key[] RECENT = new Key[1 << PLACE_BITS];

  private record Key(long head, long tail, int length, String text) {}

  private KeyCache() {}

  /** Reads Latin-1 text of at most {@link #MAX_LENGTH} bytes. */
  public static String read(Frame frame, int start, int length) {
    ByteBuffer memory = frame.memory();
    if (start > memory.capacity() - MAX_LENGTH) {
      return frame.latin1(start, length);
    }
    long head = firstBytes(memory.getLong(start), length);
    long tail = firstBytes(memory.getLong(start + Long.BYTES), length - Long.BYTES);
    int place = (int) (((head * GOLDEN_RATIO + tail) * GOLDEN_RATIO) >>> (Long.SIZE - PLACE_BITS));
    Key key = RECENT[place];
    if (key == null || key.head() != head || key.tail() != tail || key.length() != length) {
      key = new Key(head, tail, length, frame.latin1(start, length));
      RECENT[place] = key;
    }
    return key.text();
  }

  /** Every platform that has a core is little-endian. */
  private static long firstBytes(long word, int count) {
    return count >= Long.BYTES ? word : count <= 0 ? 0 : word & ~(-1L << (Byte.SIZE * count));
  }
}
