package dev.jynx.internal.views;

import dev.jynx.internal.wire.ElementKind;

/** A primitive, with its size and its code in Python's {@code struct} module. */
enum Element {
  DOUBLE(ElementKind.DOUBLE, double.class, 8, "d"),
  FLOAT(ElementKind.FLOAT, float.class, 4, "f"),
  LONG(ElementKind.LONG, long.class, 8, "q"),
  INT(ElementKind.INT, int.class, 4, "i"),
  SHORT(ElementKind.SHORT, short.class, 2, "h"),
  CHAR(ElementKind.CHAR, char.class, 2, "H"),
  BYTE(ElementKind.BYTE, byte.class, 1, "b"),
  BOOLEAN(ElementKind.BOOLEAN, boolean.class, 1, "?");

  private static final Element[] ALL = values();

  private final int number;
  final Class<?> type;
  final int bytes;
  final String format;

  Element(int number, Class<?> type, int bytes, String format) {
    this.number = number;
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
    return number;
  }
}
