package dev.jynx;

/** The answer to one of Python's calls. */
final class Reply extends Encoder {
  Reply(Frame frame) {
    super(frame);
  }

  /** {@code jynx.to_python} makes a list of an array of primitives, where {@link Py#copy} packs. */
  Object toCopy(Object value) {
    Class<?> component = value.getClass().getComponentType();
    return isCopying() && component != null && component.isPrimitive()
        ? LiveItems.asList(value)
        : value;
  }
}
