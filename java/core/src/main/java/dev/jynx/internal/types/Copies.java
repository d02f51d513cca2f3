package dev.jynx.internal.types;

import dev.jynx.Py;
import dev.jynx.PyDict;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.PySet;
import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.reflect.Components;
import dev.jynx.internal.reflect.EnumClass;
import dev.jynx.internal.reflect.Optionals;
import dev.jynx.internal.views.PrimitiveArrays;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** {@link Py#copy} of what would otherwise stay in Java. */
final class Copies {
  private Copies() {}

  /** Python's own lists, dicts and sets are copied there. Any other object goes as itself. */
  static void writePythonObject(Encoder out, PyObject object) {
    if (object instanceof PyList || object instanceof PyDict || object instanceof PySet) {
      out.writeTemporary(Namespace.of(object).call("jynx._views", "copy_containers", object));
    } else {
      out.writeObject(object);
    }
  }

  /** A Python subclass's instance is a Python object already. */
  private static boolean isData(Object value) {
    Class<?> type = value.getClass();
    return !(value instanceof Collection || type.getClassLoader() instanceof SubclassLoader)
        && Components.include(type);
  }

  /** False, with nothing written, for an object that has no copy in Python. */
  static boolean write(Encoder out, Object value) {
    if (value instanceof Map || isData(value)) {
      Codecs.at(TmeIndex.TME_INDEX_DICT).write(out, value);
    } else if (value instanceof Set) {
      Codecs.at(TmeIndex.TME_INDEX_SET).write(out, value);
    } else if (value instanceof Collection || value instanceof Object[]) {
      Codecs.at(TmeIndex.TME_INDEX_LIST).write(out, value);
    } else if (value.getClass().isArray()) {
      out.writeTemporary(PrimitiveArrays.copyToPython(out.interpreter, value));
    } else if (value instanceof Enum<?> constant) {
      out.write(EnumClass.nameOf(constant));
    } else if (Optionals.include(value.getClass())) {
      out.writeInstead(Optionals.unwrap(value));
    } else {
      return false;
    }
    return true;
  }
}
