package dev.jynx.jython;

import dev.jynx.TmeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.python.core.JyAttribute;
import org.python.core.Py;
import org.python.core.PyDictionary;
import org.python.core.PyObject;
import org.python.core.PyTuple;
import org.python.core.PyType;

/**
 * Jython's dates and decimals, and instances of its subclasses of those, of {@code tuple} and of
 * {@code dict}. CPython gets a real one, which has a stub for what a Jython class adds.
 */
final class Instances {
  private static final Helper MAKER = Helper.own("instances", "maker");
  private static final Helper ORIGINAL = Helper.own("instances", "original");
  private static final byte RECIPE = JyAttribute.reserveTransientCustomAttrType();

  /** Until then no object of CPython's has an original, and none need be asked. */
  private static volatile boolean hasDerived;

  /**
   * @param maker takes a stub or {@code None}, and the parts
   * @param base the nearest class that CPython has too
   */
  private record Recipe(dev.jynx.PyObject maker, PyType base, @Nullable ValueClass kind) {}

  private Instances() {}

  static Object ofTuple(PyTuple tuple) {
    return JythonDialect.INSTANCE.instance(
        TmeIndex.TME_INDEX_TUPLE, maker(tuple), Stubs.of(tuple), StandIns.tuple(tuple.getArray()));
  }

  static Object ofDict(PyDictionary dict) {
    return JythonDialect.INSTANCE.mirror(
        TmeIndex.TME_INDEX_DICT, dict, maker(dict), Stubs.of(dict));
  }

  /** Null unless it is an instance of a {@link ValueClass}. */
  static @Nullable Object ofValue(PyObject object) {
    if (!(recipe(object.getType()) instanceof Recipe recipe) || recipe.kind == null) {
      return null;
    }
    return JythonDialect.INSTANCE.instance(
        recipe.kind.entry,
        recipe.maker,
        object.getType() == recipe.base ? null : Stubs.of(object),
        dev.jynx.Py.tuple(recipe.kind.partsOf(object, recipe.base)));
  }

  /** The Jython object that CPython's was made for, or null. */
  static @Nullable PyObject original(dev.jynx.PyObject object) {
    PyObject found = hasDerived ? ORIGINAL.call(object) : Py.None;
    return found == Py.None ? null : found;
  }

  private static dev.jynx.PyObject maker(PyObject container) {
    return ((Recipe) recipe(container.getType())).maker;
  }

  /** Gives {@code None} for a class whose instances stay in Jython. */
  private static Object recipe(PyType type) {
    Object known = JyAttribute.getAttr(type, RECIPE);
    if (known != null) {
      return known;
    }
    Object made = describe(type);
    synchronized (Instances.class) {
      known = JyAttribute.getAttr(type, RECIPE);
      JyAttribute.setAttr(type, RECIPE, known != null ? known : made);
    }
    return known != null ? known : made;
  }

  private static Object describe(PyType type) {
    List<PyObject> added = new ArrayList<>();
    PyObject fields = Py.None;
    PyType base = null;
    for (PyObject ancestor : type.getMro().asIterable()) {
      PyObject members = ancestor.__getattr__("__dict__");
      if (ancestor instanceof PyType it && isShared(it)) {
        base = base == null ? it : base;
      } else if (isNamedTuple(members)) {
        fields = fields == Py.None ? members.__finditem__("_fields") : fields;
      } else if (base == null) {
        members.invoke("keys").asIterable().forEach(added::add);
      }
    }
    if (base == null) {
      return Py.None;
    }
    if (type != base || kindOf(base) == null) {
      hasDerived = true;
    }
    dev.jynx.PyObject maker =
        MAKER.callForJava(
            nameOf(base),
            type == base ? null : nameOf(type),
            fields,
            StandIns.tuple(added.toArray()));
    return new Recipe(maker, base, kindOf(base));
  }

  private static boolean isNamedTuple(PyObject members) {
    return members.__finditem__("_fields") != null && members.__finditem__("_replace") != null;
  }

  private static boolean isShared(PyType type) {
    boolean isCollection =
        type.isSubType(PyDictionary.TYPE)
            && List.of("collections", "_collections").contains(moduleOf(type));
    return type == PyTuple.TYPE
        || type == PyDictionary.TYPE
        || isCollection
        || kindOf(type) != null;
  }

  private static @Nullable ValueClass kindOf(PyType type) {
    return ValueClass.named(moduleOf(type), type.getName());
  }

  private static String moduleOf(PyType type) {
    return String.valueOf(type.__findattr__("__module__"));
  }

  private static Object nameOf(PyType type) {
    return dev.jynx.Py.tuple(moduleOf(type), type.getName());
  }
}
