package dev.jynx.internal.views;

/** A primitive, with its size and its code in Python's {@code struct} module. */
@SuppressWarnings("EnumOrdinal") // The core's Element has the same order.
enum Element {
  DOUBLE(double.class, 8, "d"),
  FLOAT(float.class, 4, "f"),
  LONG(long.class, 8, "q"),
  INT(int.class, 4, "i"),
  SHORT(short.class, 2, "h"),
  CHAR(char.class, 2, "H"),
  BYTE(byte.class, 1, "b"),
  BOOLEAN(boolean.class, 1, "?");

  private static final Element[] ALL = values();

  final Class<?> type;
  final int bytes;
  final String format;

  Element(Class<?> type, int bytes, String format) {
    this.type = type;
    this.bytes = bytes;
    this.format = format;
  }

  static Element of(Class<?> type) {
    for (Element element : ALL) {
      if (element.type == type) {
        return element;
      }
    }
    throw new IllegalArgumentException(type + " is no primitive that has arrays.");
  }

  static Element ofArray(Object array) {
    return of(array.getClass().getComponentType());
  }

  /** What the core knows it by. */
  int number() {
    return ordinal();
  }
}
