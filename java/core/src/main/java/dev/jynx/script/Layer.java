package dev.jynx.script;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import javax.script.Bindings;
import javax.script.ScriptContext;
import javax.script.SimpleBindings;
import org.jspecify.annotations.Nullable;

/** The bindings of one of a context's scopes, as they were last read. */
@SuppressWarnings("ReferenceEquality") // A binding has changed if it is another object.
final class Layer {
  /** In place of the value of a name that is not bound. */
  static final Object ABSENT = new Object();

  private final int scope;
  private final Map<String, @Nullable Object> values = new HashMap<>();

  /** The names and values in turn, as the last scan met them. Null if they have changed since. */
  private @Nullable Object @Nullable [] scanned;

  /** The bindings that were last read, if they have a log, and how long that was. */
  private @Nullable LoggedBindings logged;

  private long position;

  /** The bindings that were last read, if they may have names that they do not list. */
  private @Nullable Bindings onDemand;

  Layer(int scope) {
    this.scope = scope;
  }

  @Nullable Object get(String name) {
    Object value = values.getOrDefault(name, ABSENT);
    return value == ABSENT && onDemand != null ? ask(onDemand, name) : value;
  }

  /**
   * Differs from the last one if the value, though the same object, must cross again. Bindings
   * without a log cannot tell of a second put, so there a copy is made for each call.
   *
   * @param isPythons whether a script assigned it, and so has the original
   */
  @Nullable Object version(String name, @Nullable Object value, boolean isPythons) {
    if (logged != null) {
      return Copied.mayBe(value) ? logged.lastPut(name) : null;
    }
    return value instanceof byte[] || (!isPythons && Copied.isConverted(value))
        ? new Object()
        : null;
  }

  boolean isOnDemand() {
    return onDemand != null;
  }

  /** A host's own class may find a name, such as a bean's, only when it is asked for it. */
  static boolean isOnDemand(@Nullable Bindings bindings) {
    return bindings != null
        && bindings.getClass() != SimpleBindings.class
        && bindings.getClass() != LoggedBindings.class;
  }

  /** The value, or {@link #ABSENT}. */
  static @Nullable Object ask(Bindings bindings, String name) {
    synchronized (bindings) {
      Object value = bindings.get(name);
      return value != null || bindings.containsKey(name) ? value : ABSENT;
    }
  }

  /** Reads them again, and reports each name that may have changed. */
  void read(ScriptContext context, Consumer<String> changed) {
    Bindings source = context.getBindings(scope);
    LoggedBindings log = source instanceof LoggedBindings own ? own : null;
    long now = log == null ? 0 : log.position();
    if (log == null || log != logged || (now != position && !replay(log, changed))) {
      logged = null;
      onDemand = isOnDemand(source) ? source : null;
      scan(source == null ? Map.of() : source, changed);
      logged = log;
    }
    position = now;
  }

  private boolean replay(LoggedBindings log, Consumer<String> changed) {
    scanned = null;
    return log.replay(
        position,
        (name, value) -> {
          if (value == ABSENT) {
            values.remove(name);
          } else {
            values.put(name, value);
          }
          changed.accept(name);
        });
  }

  private void scan(Map<String, @Nullable Object> source, Consumer<String> changed) {
    if (onDemand == null && values.isEmpty() && source.isEmpty()) {
      return;
    }
    synchronized (source) {
      Set<Map.Entry<String, @Nullable Object>> entries = entriesOf(source);
      if (scanned == null || !scanInOrder(entries, scanned, changed)) {
        scanAfresh(entries, changed);
      }
    }
  }

  private static Set<Map.Entry<String, @Nullable Object>> entriesOf(
      Map<String, @Nullable Object> source) {
    try {
      return source.entrySet();
    } catch (UnsupportedOperationException listsNothing) {
      return Set.of();
    }
  }

  /** Looks nothing up. False unless the names are those of the last scan, in the same order. */
  private boolean scanInOrder(
      Set<Map.Entry<String, @Nullable Object>> entries,
      @Nullable Object[] last,
      Consumer<String> changed) {
    int at = 0;
    for (Map.Entry<String, @Nullable Object> entry : entries) {
      String name = entry.getKey();
      if (at == last.length || !Objects.equals(name, last[at])) {
        return false;
      }
      Object value = entry.getValue();
      if (value != last[at + 1]) {
        last[at + 1] = value;
        values.put(name, value);
        changed.accept(name);
      }
      at += 2;
    }
    return at == last.length;
  }

  private void scanAfresh(
      Set<Map.Entry<String, @Nullable Object>> entries, Consumer<String> changed) {
    scanned = null;
    values.keySet().forEach(changed);
    values.clear();
    List<@Nullable Object> met = new ArrayList<>();
    for (Map.Entry<String, @Nullable Object> entry : entries) {
      Object value = entry.getValue();
      values.put(entry.getKey(), value);
      changed.accept(entry.getKey());
      met.add(entry.getKey());
      met.add(value);
    }
    scanned = met.toArray();
  }
}
