package dev.jynx;

import org.jspecify.annotations.Nullable;

/**
 * Java's half of one entry's sync functions. The core's half is in the file that declares the
 * entry.
 *
 * <p>This class itself serves a wrapped entry, which only has peers.
 */
class TypeCodec {
  /** What {@link #convert} gives for a class that the entry's values never convert to. */
  static final Object NO_MATCH = new Object();

  /** A value that happens to have this word is written the long way. */
  static final long NO_WORD = Long.MIN_VALUE;

  /** The entry's index. {@link Codecs} sets it, so one class can serve several entries. */
  int index;

  /** Reads what {@code jy_init} wrote. */
  @Nullable Object read(Decoder in) {
    throw new IllegalStateException("The entry " + index + " has no content.");
  }

  /** Writes a tag, and what {@code py_init} reads. The value is one of the entry's sources. */
  void write(Encoder out, @Nullable Object value) {
    throw new IllegalStateException("The entry " + index + " has no Java values.");
  }

  /** The eight bytes that are all the content of a box of this entry, or {@link #NO_WORD}. */
  long wordOf(@Nullable Object value) {
    return NO_WORD;
  }

  /** Makes the Java object for one that stays in Python. */
  PyObject peer(Peer peer) {
    return Builtins.peer(index, peer);
  }

  /**
   * Converts one of the entry's values to another class.
   *
   * @param target never a primitive class
   * @throws ConversionException if this value does not fit, though another might
   */
  Object convert(Object value, Class<?> target) {
    return NO_MATCH;
  }

  /** The type that javac would see if the value were written as an argument. */
  Class<?> staticType(Object value) {
    return value.getClass();
  }

  /** Whether some value of this one's {@link #staticType} converts to the class. */
  final boolean converts(Object value, Class<?> target) {
    try {
      return convert(value, target) != NO_MATCH;
    } catch (ConversionException doesNotFit) {
      return true;
    }
  }

  /** What an error calls the value's Python type. */
  String describe(@Nullable Object value) {
    return Builtins.entry(index).typeName();
  }

  boolean isPartlyMirrored() {
    return index >= Builtins.COUNT || Builtins.truncateTrailing(index) > 0;
  }
}
