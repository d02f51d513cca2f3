package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.wire.Flags;
import dev.jynx.internal.wire.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * Java's half of one entry's sync functions. The core's half is in the file that declares the
 * entry.
 *
 * <p>This class itself serves a wrapped entry, which only has peers.
 */
public class TypeCodec {
  /** What {@link #convert} gives for a class that the entry's values never convert to. */
  public static final Object NO_MATCH = new Object();

  /** A value that happens to have this word is written the long way. */
  public static final long NO_WORD = Protocol.LARGE_INT;

  /** The entry's index. {@link Codecs} sets it, so one class can serve several entries. */
  public int index;

  private int flags;

  /** How many bytes after an object's header are mirrored. */
  int truncateTrailing;

  /** Gives a new codec what its entry declares, and returns it. */
  public final TypeCodec declare(int flags, int truncateTrailing) {
    this.flags = flags;
    this.truncateTrailing = truncateTrailing;
    return this;
  }

  /** Reads what {@code jy_init} wrote. */
  public @Nullable Object read(Decoder in) {
    throw new IllegalStateException("The entry " + index + " has no content.");
  }

  /** Writes a tag, and what {@code py_init} reads. The value is one of the entry's sources. */
  public void write(Encoder out, @Nullable Object value) {
    throw new IllegalStateException("The entry " + index + " has no Java values.");
  }

  /** The eight bytes that are all the content of a box of this entry, or {@link #NO_WORD}. */
  public long wordOf(@Nullable Object value) {
    return NO_WORD;
  }

  /** Makes the Java object for one that stays in Python. */
  public PyObject peer(Peer peer) {
    return API.builtinPeer(peer);
  }

  /**
   * Converts one of the entry's values to another class.
   *
   * @param target never a primitive class
   * @throws ConversionException if this value does not fit, though another might
   */
  public Object convert(Object value, Class<?> target) {
    return NO_MATCH;
  }

  /** The type that javac would see if the value were written as an argument. */
  public Class<?> staticType(Object value) {
    return value.getClass();
  }

  /** Whether some value of this one's {@link #staticType} converts to the class. */
  public final boolean converts(Object value, Class<?> target) {
    try {
      return convert(value, target) != NO_MATCH;
    } catch (ConversionException doesNotFit) {
      return true;
    }
  }

  /** What an error calls the value's Python type. */
  public String describe(@Nullable Object value) {
    return API.entry(index).typeName();
  }

  /** Whether the entry has all of these {@link Flags}. */
  public final boolean has(int wanted) {
    return (flags & wanted) == wanted;
  }

  /** Whether its Java objects cross as their content, so that their identity does not matter. */
  public final boolean isValue() {
    return (flags & (Flags.SYNC_ON_INIT | Flags.SYNC_ON_CHANGE)) == Flags.SYNC_ON_INIT;
  }

  /** Whether its Java objects are mirrored and written back. It is then a {@link MirrorCodec}. */
  public final boolean isCollection() {
    return has(Flags.SYNC_ON_CHANGE);
  }

  /** Whether Python holds its Java objects through stubs. */
  public final boolean isStub() {
    return has(Flags.STUB);
  }
}
