package dev.jynx.jython;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Set;
import org.python.core.AbstractArray;
import org.python.core.PyArray;

/** The Java arrays in which Jython's {@code array} and {@code jarray} keep their items. */
final class JythonArrays {
  /** Java reads these as signed. */
  private static final Set<String> UNSIGNED = Set.of("B", "H", "I", "L");

  private static final Set<String> TEXT = Set.of("c", "u");

  /** Jython has no public way to an array's storage when that has room to spare. */
  private static final Field DELEGATE;

  private static final Field CAPACITY;
  private static final Method TRIM;

  static {
    try {
      DELEGATE = PyArray.class.getDeclaredField("delegate");
      CAPACITY = AbstractArray.class.getDeclaredField("capacity");
      TRIM = AbstractArray.class.getDeclaredMethod("trimToSize");
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Jython's arrays are not those of 2.7.4.", e);
    }
    AccessibleObject.setAccessible(new AccessibleObject[] {DELEGATE, CAPACITY, TRIM}, true);
  }

  private JythonArrays() {}

  static boolean isUnsigned(PyArray array) {
    return UNSIGNED.contains(array.getTypecode());
  }

  /** Whether Java sees the items in its storage that Jython does. */
  static boolean isJavas(PyArray array) {
    return !isUnsigned(array) && !TEXT.contains(array.getTypecode());
  }

  /**
   * The storage itself. Jython would give a copy of one that has room to spare, so it loses that.
   */
  static Object storage(PyArray array) {
    try {
      AbstractArray delegate = (AbstractArray) DELEGATE.get(array);
      if (CAPACITY.getInt(delegate) != delegate.getSize()) {
        TRIM.invoke(delegate);
        // Jython forgets this.
        CAPACITY.setInt(delegate, delegate.getSize());
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    return array.__tojava__(Object.class);
  }
}
