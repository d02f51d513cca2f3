package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.internal.reflect.CollectionClasses;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Protocol;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one message for Python at the top of the thread's frame. */
public class Encoder {

  private static final int SHORTEST_RUN = 8;

  public final Interpreter interpreter;
  public final Frame frame;
  private @Nullable Mirrors mirrors;

  /** The mirror whose contents are being written. */
  private @Nullable Mirror filling;

  /** The slots of the Java objects that this message hands over. */
  private int @Nullable [] sent;

  private int sentCount;

  /** The peers whose handles were written. Until the core reads them, they must stay reachable. */
  private @Nullable Object firstKept;

  private @Nullable List<Object> otherKept;
  private @Nullable List<PyObject> temporaries;

  /** Tells one {@link Py#copy} from another, and is 0 outside any. */
  private int copy;

  private int copies;
  private int depth;

  public Encoder(Interpreter interpreter, Frame frame) {
    this.interpreter = interpreter;
    this.frame = frame;
  }

  public final void write(@Nullable Object value) {
    Codecs.of(value).write(this, value);
  }

  /** The same, without looking up a codec. */
  public final void writeObject(PyObject object) {
    API.write(object, this);
  }

  /** Writes a value that stands for another. It may do so again, so that counts as nesting. */
  public final void writeInstead(@Nullable Object value) {
    if (++depth > Protocol.MAX_DEPTH) {
      throw ConversionErrors.tooDeep();
    }
    write(value);
    depth--;
  }

  /** Writes a count, and that many values. */
  public final void writeItems(@Nullable Object[] items) {
    if (++depth > Protocol.MAX_DEPTH) {
      throw ConversionErrors.tooDeep();
    }
    putInt(items.length);
    if (!writeRun(items)) {
      writeEach(items);
    }
    depth--;
  }

  private void writeEach(@Nullable Object[] items) {
    Class<?> known = null;
    TypeCodec codec = Codecs.of(null);
    for (Object item : items) {
      Class<?> type = item == null ? null : item.getClass();
      if (type != known) {
        known = type;
        codec = Codecs.of(item);
      }
      codec.write(this, item);
    }
  }

  /** Writes a collection's items under one tag, if all are numbers of one entry. Else nothing. */
  public final boolean writeRun(@Nullable Object[] items) {
    if (items.length < SHORTEST_RUN) {
      return false;
    } else if (!(items[0] instanceof Number)) {
      Object[] numbers = Dialects.numbersFor(items);
      return numbers != null && writeRun(numbers);
    }
    TypeCodec codec = Codecs.of(items[0]);
    int start = frame.top;
    putTag(codec.index, Form.RUN);
    int at = frame.claim((int) Math.min(Integer.MAX_VALUE, (long) Long.BYTES * items.length));
    ByteBuffer memory = frame.memory();
    for (int i = 0; i < items.length; i++) {
      long word = codec.wordOf(items[i]);
      if (word == TypeCodec.NO_WORD) {
        frame.top = start;
        return false;
      }
      memory.putLong(at + i * Long.BYTES, word);
    }
    return true;
  }

  /** Writes a value whose collections Python gets as its own. */
  public final void writeCopy(@Nullable Object value) {
    int outer = copy;
    copy = outer == 0 ? ++copies : outer;
    write(value);
    copy = outer;
  }

  public final boolean isCopying() {
    return copy != 0;
  }

  /** What is copied in the place of a Java object. */
  public Object toCopy(Object value) {
    return value;
  }

  /** Mentions a collection. Its contents follow in {@link #writeMirrors}. */
  final void writeMirror(MirrorCodec codec, Object collection) {
    interpreter.requireEntry(codec.index, collection.getClass());
    Mirrors table = mirrors;
    if (table == null) {
      table = new Mirrors();
      mirrors = table;
    }
    Mirror known = table.find(collection, copy);
    if (known != null) {
      putTagged(codec.index, Form.MIRROR, known.number);
      return;
    }
    Link link = copy == 0 && table.globals != null ? table.globals.find(collection) : null;
    if (link != null) {
      putTagged(codec.index, Form.LINKED, link.address);
      return;
    }
    Mirror mirror = table.add(new Mirror(codec, collection, copy));
    mirror.depth = depth;
    mirror.holder = filling;
    // A linked global follows what lies behind an unmodifiable view.
    boolean isFixed = table.globals == null && CollectionClasses.isUnmodifiable(collection);
    putTag(codec.index, copy != 0 ? Form.DETACHED : isFixed ? Form.UNMODIFIABLE : Form.CONTENT);
  }

  /** Writes a value whose type is declared, which is then the type of what Python puts into it. */
  final void writeDeclared(@Nullable Object value, Type type) {
    write(value);
    Mirror mirror = mirrors == null ? null : mirrors.find(value, 0);
    if (mirror != null) {
      mirror.declared = type;
    }
  }

  /** Writes the contents of the collections that were mentioned, and of those in them. */
  public final void writeMirrors() {
    for (Mirror next; mirrors != null && (next = mirrors.nextUnfilled()) != null; ) {
      writeContents(next);
    }
  }

  final void writeContents(Mirror mirror) {
    copy = mirror.copy;
    depth = mirror.depth;
    mirror.snapshot = mirror.codec.items(mirror.original);
    filling = mirror;
    writeItems(mirror.snapshot);
    filling = null;
    copy = 0;
    depth = 0;
  }

  final @Nullable Mirrors mirrors() {
    return mirrors;
  }

  /** Numbers collections in this table. */
  final void useMirrors(Mirrors table) {
    mirrors = table;
  }

  public final void writeHandle(PyObject peer, long handle) {
    if (firstKept == null) {
      firstKept = peer;
    } else {
      if (otherKept == null) {
        otherKept = new ArrayList<>();
      }
      otherKept.add(peer);
    }
    putTagged(TmeIndex.TME_INDEX_BASE_OBJECT, Form.PEER, handle);
  }

  /** Writes an object that was made for this message alone, and that the message releases. */
  public final void writeTemporary(PyObject object) {
    if (temporaries == null) {
      temporaries = new ArrayList<>();
    }
    temporaries.add(object);
    writeObject(object);
  }

  /** The first Python object that was written as a handle. */
  final @Nullable PyObject firstPeer() {
    return (PyObject) firstKept;
  }

  public final boolean mentionsHandles() {
    return firstKept != null;
  }

  /** Writes one of Jynx's own objects, for Python only to hold and to give back. */
  final void writeOpaque(Object value) {
    putTagged(TmeIndex.TME_INDEX_JAVA_OBJECT, Form.CONTENT, Protocol.OPAQUE);
    send(value);
  }

  /** Hands a Java object to Python, through the trailer. */
  public final void send(Object object) {
    interpreter.javaObjects.pressure.check(object);
    sendSlot(interpreter.javaObjects.send(object));
  }

  /** Hands over a slot that {@link JavaObjects} has counted as sent. */
  public final void sendSlot(int slot) {
    int[] slots = sent == null ? new int[4] : sent;
    if (sentCount == slots.length) {
      slots = Arrays.copyOf(slots, sentCount * 2);
    }
    sent = slots;
    slots[sentCount] = slot;
    sentCount++;
  }

  /** Ends the message with its trailer, and returns its end. */
  public final int seal() {
    for (int i = 0; sent != null && i < sentCount; i++) {
      putLong(sent[i]);
    }
    putInt(sentCount);
    return frame.top;
  }

  /** Records that the core has the message, and with it the Java objects that it hands over. */
  final void delivered() {
    sentCount = 0;
  }

  /** Releases the temporaries, and the Java objects of a message that was not delivered. */
  public final void discard() {
    while (temporaries != null && !temporaries.isEmpty()) {
      temporaries.remove(temporaries.size() - 1).close();
    }
    while (sent != null && sentCount > 0) {
      interpreter.javaObjects.release(sent[--sentCount], 1);
    }
  }

  public final void putTag(int index, int form) {
    int at = frame.claim(Short.BYTES);
    frame.memory().putShort(at, tag(index, form));
  }

  public final void putTagged(int index, int form, int value) {
    int at = frame.claim(Short.BYTES + Integer.BYTES);
    frame.memory().putShort(at, tag(index, form)).putInt(at + Short.BYTES, value);
  }

  public final void putTagged(int index, int form, long value) {
    int at = frame.claim(Short.BYTES + Long.BYTES);
    frame.memory().putShort(at, tag(index, form)).putLong(at + Short.BYTES, value);
  }

  private static short tag(int index, int form) {
    return (short) (form << Protocol.FORM_SHIFT | index);
  }

  public final void putByte(int value) {
    int at = frame.claim(1);
    frame.memory().put(at, (byte) value);
  }

  public final void putInt(int value) {
    int at = frame.claim(Integer.BYTES);
    frame.memory().putInt(at, value);
  }

  public final void putLong(long value) {
    int at = frame.claim(Long.BYTES);
    frame.memory().putLong(at, value);
  }

  public final void putDouble(double value) {
    putLong(Double.doubleToRawLongBits(value));
  }

  /** Writes a count, and that many bytes. */
  public final void putBytes(byte[] bytes) {
    putInt(bytes.length);
    int at = frame.claim(bytes.length);
    frame.memory().put(at, bytes);
  }

  public final void putText(String text) {
    frame.putText(text);
  }
}
