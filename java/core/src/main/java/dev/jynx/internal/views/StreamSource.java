package dev.jynx.internal.views;

import dev.jynx.PyObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** What a Python file reads Java's stream or reader through. Python calls the public methods. */
public final class StreamSource {
  /** Small enough to stay in the processor's cache between the two copies. */
  private static final int STEP = 64 << 10;

  /** What a file that has gone had read ahead. The stream's next file starts with it. */
  private static final Map<Object, byte[]> UNREAD =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Object stream;
  private byte[] scratch = {};

  public StreamSource(Object stream) {
    this.stream = stream;
  }

  /** Waits for one byte, and takes what else is at hand. Returns how many, and 0 at the end. */
  public long readInto(PyObject target) throws IOException {
    InputStream in = (InputStream) stream;
    try (target;
        SharedMemory memory = SharedMemory.of(target)) {
      if (scratch.length < Math.min(STEP, memory.byteLength)) {
        scratch = new byte[(int) Math.min(STEP, memory.byteLength)];
      }
      long done = 0;
      while (done < memory.byteLength && (done == 0 || in.available() > 0)) {
        int count = in.read(scratch, 0, (int) Math.min(scratch.length, memory.byteLength - done));
        if (count < 0) {
          break;
        }
        memory.copyFrom(done, scratch, count);
        done += count;
      }
      return done;
    }
  }

  /** It never ends within a pair of surrogates, and is empty only at the end. */
  public String readText(int most) throws IOException {
    Reader in = (Reader) stream;
    char[] letters = new char[Math.min(STEP, most)];
    int count = 0;
    while (count == 0) {
      count = in.read(letters);
    }
    StringBuilder text = new StringBuilder().append(letters, 0, Math.max(0, count));
    for (int next;
        count > 0
            && Character.isHighSurrogate(text.charAt(text.length() - 1))
            && (next = in.read()) >= 0; ) {
      text.append((char) next);
    }
    return text.toString();
  }

  public void keepUnread(byte[] bytes) {
    UNREAD.put(stream, bytes);
  }

  public byte @Nullable [] takeUnread() {
    return UNREAD.remove(stream);
  }
}
