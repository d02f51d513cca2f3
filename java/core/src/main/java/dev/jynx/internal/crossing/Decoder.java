package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.KeyCache;
import dev.jynx.internal.wire.Protocol;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads one message from Python. Closing it releases the handles that were not read. */
public final class Decoder {
  public final Namespace namespace;
  private final Frame frame;
  private int position;

  /** Where the trailer's next reference is. */
  private int reference;

  private final int referencesEnd;
  private final int valuesEnd;

  public Decoder(Frame frame, Namespace namespace, int start, int end) {
    this.frame = frame;
    this.namespace = namespace;
    position = start;
    referencesEnd = end - Integer.BYTES;
    reference = referencesEnd - frame.memory().getInt(referencesEnd) * Long.BYTES;
    valuesEnd = reference;
  }

  /** Reads a value as {@link PyObject#toJava} gives it. */
  public @Nullable Object read() {
    return read(getTag());
  }

  public @Nullable Object read(int tag) {
    return formOf(tag) == Form.CONTENT
        ? Codecs.read(indexOf(tag), this)
        : readPeer(namespace.interpreter.codecAt(indexOf(tag)), formOf(tag));
  }

  private PyObject readPeer(TypeCodec codec, int form) {
    long fields = codec.truncateTrailing > 0 ? getLong() : 0;
    long handle = frame.memory().getLong(reference);
    PyObject peer =
        codec.peer(new Peer(namespace, handle, codec.index, form == Form.SUBCLASS_PEER, fields));
    reference += Long.BYTES;
    return peer;
  }

  public PyObject readObject() {
    Object value = read();
    return value instanceof PyObject object ? object : API.value(namespace, value);
  }

  /** Reads a count, and that many values. */
  public @Nullable Object[] readItems() {
    @Nullable Object[] items = new Object[getInt()];
    for (int i = 0; i < items.length; i++) {
      items[i] = read();
    }
    return items;
  }

  /** Reads a count, and that many keys and values in turn. */
  public @Nullable Object[] readPairs() {
    @Nullable Object[] items = new Object[getInt()];
    for (int i = 0; i < items.length; i += 2) {
      items[i] = readKey();
      items[i + 1] = read();
    }
    return items;
  }

  private @Nullable Object readKey() {
    int tag = getTag();
    if (indexOf(tag) != TmeIndex.TME_INDEX_STR || formOf(tag) != Form.CONTENT) {
      return read(tag);
    }
    int length = getInt();
    return length >= 0 && length <= KeyCache.MAX_LENGTH
        ? KeyCache.read(frame, skip(length), length)
        : getText(length);
  }

  /** Whether all is read but the message's last section, which ends with its own offset. */
  boolean isAtLastSection() {
    return position == frame.memory().getInt(valuesEnd - Integer.BYTES);
  }

  public int getTag() {
    return frame.memory().getChar(skip(Short.BYTES));
  }

  public static int indexOf(int tag) {
    return tag & Protocol.INDEX_MASK;
  }

  public static int formOf(int tag) {
    return tag >> Protocol.FORM_SHIFT;
  }

  public int getByte() {
    return frame.memory().get(skip(1)) & 0xff;
  }

  public int getInt() {
    return frame.memory().getInt(skip(Integer.BYTES));
  }

  public long getLong() {
    return frame.memory().getLong(skip(Long.BYTES));
  }

  public double getDouble() {
    return frame.memory().getDouble(skip(Double.BYTES));
  }

  /** Reads a count, and that many bytes. */
  public byte[] getBytes() {
    byte[] bytes = new byte[getInt()];
    frame.memory().get(skip(bytes.length), bytes);
    return bytes;
  }

  /** Reads a count, and shows that many bytes until this message is closed. */
  public ByteBuffer viewBytes() {
    int length = getInt();
    return frame.memory().slice(skip(length), length);
  }

  /** Reads a count of Latin-1 bytes, or the complement of a count of UTF-16 units, and the text. */
  public String getText() {
    return getText(getInt());
  }

  private String getText(int count) {
    return frame.text(skip(count >= 0 ? count : (position & 1) + 2 * ~count), count);
  }

  private int skip(int length) {
    int start = position;
    position = start + length;
    return start;
  }

  public void close() {
    if (reference < referencesEnd) {
      releaseRest();
    }
  }

  /**
   * A reference that is marked as a release is no handle, but a Java object that Python has
   * dropped.
   */
  private void releaseRest() {
    long[] unread = null;
    int count = 0;
    for (; reference < referencesEnd; reference += Long.BYTES) {
      long next = frame.memory().getLong(reference);
      if ((next & Protocol.RELEASE) != 0) {
        namespace.interpreter.javaObjects.release(next);
      } else {
        unread = unread != null ? unread : new long[(referencesEnd - reference) / Long.BYTES];
        unread[count++] = next;
      }
    }
    if (unread != null) {
      Request.release(namespace, unread, count);
    }
  }
}
