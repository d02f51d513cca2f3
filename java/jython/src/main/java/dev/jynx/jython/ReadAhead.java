package dev.jynx.jython;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;
import org.python.core.PyTuple;

/**
 * The next items of a list that is being read in order. Jython's loops ask for the length and then
 * for an item, each time round.
 *
 * <p>They are only used while no Python code runs, so the list stays live. No more are fetched than
 * have been read, which bounds the waste when a loop ends early or calls CPython.
 */
final class ReadAhead {
  private static final Helper PLAIN_RUN = Helper.own("peers", "plain_run");
  private static final int FIRST_RUN = 8;
  private static final int LONGEST_RUN = 4096;

  private final dev.jynx.PyObject list;

  /** The list's length, and then its items from {@link #start}. */
  private PyObject[] run = {};

  private BooleanSupplier isCurrent = () -> false;
  private int start;
  private int next;
  private int readInOrder;
  private boolean gaveSize;

  ReadAhead(dev.jynx.PyObject list) {
    this.list = list;
  }

  /** Null unless it is known. Only one answer follows each item, so polling always asks CPython. */
  synchronized @Nullable PyObject size() {
    boolean isKnown = !gaveSize && hasNext();
    gaveSize = true;
    return isKnown ? run[0] : null;
  }

  /** Null unless it is known. */
  synchronized @Nullable PyObject get(int index) {
    if (index != next) {
      next = index;
      readInOrder = 0;
      run = new PyObject[0];
    }
    boolean isDue = Integer.bitCount(readInOrder) == 1 || readInOrder % LONGEST_RUN == 0;
    if (readInOrder >= FIRST_RUN && isDue) {
      start = index;
      run = new PyObject[0];
      isCurrent = JythonDialect.INSTANCE.readInLull(this::fetch);
    }
    PyObject item = hasNext() ? run[1 + next - start] : null;
    next++;
    readInOrder++;
    gaveSize = false;
    return item;
  }

  private boolean hasNext() {
    return 1 + next - start < run.length && isCurrent.getAsBoolean();
  }

  private void fetch() {
    try {
      run = ((PyTuple) PLAIN_RUN.call(list, start, Math.min(readInOrder, LONGEST_RUN))).getArray();
    } catch (PyException failure) {
      // Text that Jython cannot hold is an error only if the loop gets that far.
      if (!failure.match(Py.ValueError)) {
        throw failure;
      }
    }
  }
}
