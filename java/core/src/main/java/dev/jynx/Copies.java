package dev.jynx;

import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** {@link Py#copy} of what would otherwise stay in Java. */
final class Copies {
  private Copies() {}

  /** False, with nothing written, for an object that has no copy in Python. */
  static boolean write(Encoder out, Object value) {
    if (value instanceof Map) {
      Codecs.at(TmeIndex.TME_INDEX_DICT).write(out, value);
    } else if (value instanceof Set) {
      Codecs.at(TmeIndex.TME_INDEX_SET).write(out, value);
    } else if (value instanceof Collection || value instanceof Object[]) {
      Codecs.at(TmeIndex.TME_INDEX_LIST).write(out, value);
    } else if (value.getClass().isArray()) {
      out.writeTemporary(PrimitiveArrays.copyToPython(value));
    } else {
      return false;
    }
    return true;
  }
}
