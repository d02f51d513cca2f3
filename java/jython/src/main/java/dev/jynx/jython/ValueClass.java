package dev.jynx.jython;

import dev.jynx.TmeIndex;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.core.PyStringMap;
import org.python.core.PyTuple;
import org.python.core.PyType;
import org.python.core.imp;

/**
 * The classes of Jython's library that stand for an entry's values. Each engine has its own, so
 * they are known by name. A value crosses as its constructor's arguments, with a zone as an offset.
 */
enum ValueClass {
  DATE(TmeIndex.TME_INDEX_DATE, "datetime", "date", "year month day"),
  TIME(TmeIndex.TME_INDEX_TIME, "datetime", "time", "hour minute second microsecond"),
  DATE_TIME(
      TmeIndex.TME_INDEX_DATE_TIME,
      "datetime",
      "datetime",
      "year month day hour minute second microsecond"),
  TIME_DELTA(TmeIndex.TME_INDEX_TIME_DELTA, "datetime", "timedelta", "days seconds microseconds"),
  DECIMAL(TmeIndex.TME_INDEX_DECIMAL, "decimal", "Decimal", ""),
  UUID(TmeIndex.TME_INDEX_UUID, "uuid", "UUID", "hex");

  private static final List<ValueClass> ALL = List.of(values());
  private static final Helper PARTS = Helper.own("instances", "parts");

  final int entry;
  final String module;
  final String className;

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<String> fields;

  ValueClass(int entry, String module, String className, String fields) {
    this.entry = entry;
    this.module = module;
    this.className = className;
    // Jython compares names by identity.
    this.fields = Arrays.stream(fields.split(" ")).map(String::intern).toList();
  }

  static @Nullable ValueClass ofEntry(int entry) {
    for (ValueClass kind : ALL) {
      if (kind.entry == entry) {
        return kind;
      }
    }
    return null;
  }

  static @Nullable ValueClass named(String module, String className) {
    for (ValueClass kind : ALL) {
      if (kind.module.equals(module) && kind.className.equals(className)) {
        return kind;
      }
    }
    return null;
  }

  private boolean hasZone() {
    return this == TIME || this == DATE_TIME;
  }

  /** Takes apart an instance of {@code own}, which is this class in some engine. */
  Object[] partsOf(PyObject value, PyType own) {
    if (this == DECIMAL) {
      return new Object[] {own.invoke("__str__", value)};
    }
    Object[] parts = new Object[fields.size() + (hasZone() ? 1 : 0)];
    for (int i = 0; i < fields.size(); i++) {
      parts[i] = value.__getattr__(fields.get(i));
    }
    if (hasZone()) {
      boolean isNaive = value.__getattr__("tzinfo") == Py.None;
      parts[fields.size()] = isNaive ? Py.None : value.invoke("utcoffset");
    }
    return parts;
  }

  /** Whether the running engine has imported the class. */
  boolean isLoaded() {
    return Py.getSystemState().modules.__finditem__(module) != null;
  }

  PyObject load() {
    return imp.load(module).__getattr__(className);
  }

  /** The running engine's equal of a CPython object, or null if it has none. */
  @Nullable PyObject equalOf(dev.jynx.PyObject value) {
    PyObject found = PARTS.call(value, module, className, String.join(" ", fields));
    if (found == Py.None) {
      return null;
    }
    PyObject[] parts = ((PyTuple) found).getArray().clone();
    int last = parts.length - 1;
    if (hasZone() && parts[last] != Py.None) {
      parts[last] = zone(TIME_DELTA.load().__call__(Py.Zero, parts[last]));
    }
    return load().__call__(parts);
  }

  /** Python 2 has no class for a fixed offset. */
  private PyObject zone(PyObject offset) {
    PyStringMap members = Classes.members(module);
    members.__setitem__("utcoffset", new Special((all, keywords) -> offset));
    members.__setitem__("dst", new Special((all, keywords) -> Py.None));
    members.__setitem__("tzname", new Special((all, keywords) -> Py.None));
    PyObject base = imp.load(module).__getattr__("tzinfo");
    return Classes.define(PyType.TYPE, "timezone", members, base).__call__();
  }
}
