package dev.jynx;

import org.jspecify.annotations.Nullable;

/** The fields of an object that Java builds, on their way to its entry's {@code py_init}. */
final class Fields extends PyObject {
  private final int entry;
  private final @Nullable Object[] values;

  private Fields(Namespace namespace, int entry, @Nullable Object[] values) {
    super(namespace);
    this.entry = entry;
    this.values = values;
  }

  /** Makes the object now, so that it has one identity and owns its references. */
  static PyObject build(Namespace namespace, int entry, @Nullable Object... values) {
    return namespace.call("jynx._objects", "same", new Fields(namespace, entry, values));
  }

  @Override
  void writeContent(Encoder out) {
    out.putTag(entry, Form.CONTENT);
    out.writeItems(values);
  }
}
