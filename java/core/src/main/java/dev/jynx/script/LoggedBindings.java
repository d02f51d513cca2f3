package dev.jynx.script;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.script.SimpleBindings;
import org.jspecify.annotations.Nullable;

/** The engine's own bindings. They log their latest changes, so a call need not scan them. */
final class LoggedBindings extends SimpleBindings {
  private static final int LOG_LENGTH = 64;

  private final LoggedMap map;

  LoggedBindings() {
    this(new LoggedMap());
  }

  private LoggedBindings(LoggedMap map) {
    super(map);
    this.map = map;
    map.lock = this;
  }

  /** Counts the changes. */
  long position() {
    return map.position;
  }

  /**
   * Shows each name that has changed since that position, with its value or {@link Layer#ABSENT}.
   * False if the log does not go back so far.
   */
  synchronized boolean replay(long since, BiConsumer<String, @Nullable Object> action) {
    if (map.position - since > LOG_LENGTH) {
      return false;
    }
    for (long at = since; at < map.position; at++) {
      String name = map.log[(int) (at % LOG_LENGTH)];
      action.accept(name, map.values.getOrDefault(name, Layer.ABSENT));
    }
    return true;
  }

  /** Another object after each put of a value that may cross as a copy, and otherwise null. */
  synchronized @Nullable Object lastPut(String name) {
    return map.lastPuts.get(name);
  }

  /** Its views log their changes too. */
  @SuppressWarnings("SynchronizeOnNonFinalField") // The bindings' constructor sets it for good.
  private static final class LoggedMap extends AbstractMap<String, @Nullable Object> {
    private final Map<String, @Nullable Object> values = new HashMap<>();
    private final Map<String, Object> lastPuts = new HashMap<>();
    private final String[] log = new String[LOG_LENGTH];
    private volatile long position;

    /** The bindings, which a scope locks as it does any others. */
    private Object lock = this;

    /** Called with the lock held, and after the change, so that no reader passes it by. */
    private void note(String name) {
      long at = position;
      log[(int) (at % LOG_LENGTH)] = name;
      position = at + 1;
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
      return values.containsKey(name);
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
      return values.get(name);
    }

    @Override
    public @Nullable Object put(String name, @Nullable Object value) {
      synchronized (lock) {
        Object earlier = values.put(name, value);
        if (Copied.mayBe(value)) {
          lastPuts.put(name, new Object());
        } else if (Copied.mayBe(earlier)) {
          lastPuts.remove(name);
        }
        note(name);
        return earlier;
      }
    }

    @Override
    public @Nullable Object remove(Object name) {
      synchronized (lock) {
        Object earlier = values.remove(name);
        lastPuts.remove(name);
        note((String) name);
        return earlier;
      }
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public int size() {
          return values.size();
        }

        @Override
        public Iterator<Entry<String, @Nullable Object>> iterator() {
          return new Entries();
        }
      };
    }

    private final class Entries implements Iterator<Entry<String, @Nullable Object>> {
      private final Iterator<Entry<String, @Nullable Object>> entries =
          values.entrySet().iterator();
      private String last = "";

      @Override
      public boolean hasNext() {
        return entries.hasNext();
      }

      @Override
      @SuppressWarnings("serial")
      public Entry<String, @Nullable Object> next() {
        Entry<String, @Nullable Object> entry = entries.next();
        last = entry.getKey();
        return new SimpleEntry<String, @Nullable Object>(entry) {
          @Override
          public @Nullable Object setValue(@Nullable Object value) {
            super.setValue(value);
            return put(getKey(), value);
          }
        };
      }

      @Override
      public void remove() {
        synchronized (lock) {
          entries.remove();
          lastPuts.remove(last);
          note(last);
        }
      }
    }
  }
}
