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

  /** Makes the Java object for one that stays in Python. */
  PyObject peer(Peer peer) {
    return Builtins.peer(index, peer);
  }

  /**
   * Converts one of the entry's values to another class, exactly.
   *
   * @param target never a primitive class
   * @throws ConversionException if this value does not fit, though another might
   */
  Object convert(Object value, Class<?> target) {
    return NO_MATCH;
  }

  final boolean isPartlyMirrored() {
    return Builtins.truncateTrailing(index) > 0;
  }
}
