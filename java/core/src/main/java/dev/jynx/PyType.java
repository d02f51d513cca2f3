package dev.jynx;

import dev.jynx.internal.crossing.MirroredFields;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.wire.Offsets;
import dev.jynx.internal.worker.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A Python class. Its figures are those of the running CPython, and a metaclass cannot override
 * them.
 */
public final class PyType extends PyObject {
  private static final String HELPERS = "jynx._pytype";

  private static final long MANAGED_DICT = 1 << 4;
  private static final long IMMUTABLE = 1 << 8;
  private static final long HEAP_TYPE = 1 << 9;

  private final MirroredFields fields;

  /** Where an instance keeps its {@code __dict__}. */
  public enum DictLocation {
    /** It has none. */
    NONE,
    /** At a fixed offset from its start. */
    FIXED,
    /** After its items, so counted from its end. */
    FROM_END,
    /** In front of the object, where CPython manages it. From Python 3.11 on. */
    MANAGED
  }

  PyType(Peer peer) {
    super(peer);
    fields = new MirroredFields(this, peer.index(), peer.fields());
  }

  /**
   * Makes a class as a {@code class} statement does, through the metaclass of its bases. Its {@code
   * __module__} is {@code "jynx"} unless the namespace gives one.
   */
  public static PyType create(String name, List<PyType> bases, Map<String, ?> namespace) {
    List<Object> parts = new ArrayList<>(namespace.values());
    parts.addAll(bases);
    PyObject made =
        homeOf(parts).call(HELPERS, "create", Objects.requireNonNull(name), bases, namespace);
    return made.as(PyType.class);
  }

  /** The namespace whose linked globals and output the class's methods are likely to use. */
  private static Namespace homeOf(List<Object> parts) {
    for (Object part : parts) {
      if (part instanceof PyObject object
          && object.namespace() != object.namespace().interpreter.common) {
        return object.namespace();
      }
    }
    return Workers.home();
  }

  /** Returns {@code __name__}. */
  public String name() {
    return field("__name__").asString();
  }

  /** Returns the bytes of an instance without its items. In process this takes no GIL. */
  public long basicSize() {
    return fields.read(Offsets.TYPE_BASIC_SIZE);
  }

  /** Returns the bytes of each item that an instance holds inline. In process this takes no GIL. */
  public long itemSize() {
    return fields.read(Offsets.TYPE_ITEM_SIZE);
  }

  /** Returns {@code tp_flags}. */
  public long flags() {
    return field("__flags__").asLong();
  }

  /** Returns whether the type was allocated at run time, and is no static struct. */
  public boolean isHeapType() {
    return (flags() & HEAP_TYPE) != 0;
  }

  /** Returns whether setting one of the type's attributes raises {@code TypeError}. */
  public boolean isImmutable() {
    return (flags() & IMMUTABLE) != 0;
  }

  /** Returns where an instance keeps its {@code __dict__}. */
  public DictLocation dictLocation() {
    if ((flags() & MANAGED_DICT) != 0) {
      return DictLocation.MANAGED;
    }
    long offset = dictOffset();
    if (offset == 0) {
      return DictLocation.NONE;
    }
    return offset > 0 ? DictLocation.FIXED : DictLocation.FROM_END;
  }

  /** Returns {@code __dictoffset__}, which is no real offset if the dict is managed. */
  public long dictOffset() {
    return field("__dictoffset__").asLong();
  }

  /** Returns {@code __weakrefoffset__}, which is zero if an instance has no weak references. */
  public long weakListOffset() {
    return field("__weakrefoffset__").asLong();
  }

  /** Returns the bytes in front of an instance: the collector's header and managed pointers. */
  public long preHeaderSize() {
    return namespace().call(HELPERS, "pre_header_size", this).asLong();
  }

  /** Returns {@code __bases__}. */
  public List<PyType> bases() {
    return classes("__bases__");
  }

  /** Returns {@code __mro__}, which starts with this type. */
  public List<PyType> mro() {
    return classes("__mro__");
  }

  private List<PyType> classes(String name) {
    try (PyObject classes = field(name)) {
      return List.of(classes.as(PyType[].class));
    }
  }

  private PyObject field(String name) {
    return namespace().call(HELPERS, "field", this, name);
  }

  @Override
  public void close() {
    fields.close();
    super.close();
  }
}
