package dev.jynx.internal.views;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A Python mapping behind Java's {@link Map} contract. */
public final class LiveMap extends AbstractMap<@Nullable Object, @Nullable Object> {
  private static final String STEPS = "jynx._views";
  private static final Object ABSENT = new Object();

  private final PyObject mapping;

  public LiveMap(PyObject mapping) {
    this.mapping = mapping;
  }

  @Override
  public int size() {
    return (int) Math.min(Integer.MAX_VALUE, mapping.len());
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    return getOrDefault(key, null);
  }

  @Override
  public @Nullable Object getOrDefault(@Nullable Object key, @Nullable Object absent) {
    try (Request request = Request.in(Namespace.of(mapping))) {
      return request.add(mapping).add(key).value(Op.LOOKUP, Want.VALUE, absent);
    }
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return Namespace.of(mapping).test(STEPS, "contains", mapping, key);
  }

  @Override
  public boolean containsValue(@Nullable Object value) {
    for (Object present : values()) {
      if (ItemEquality.areEqual(value, present)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable Object put(@Nullable Object key, @Nullable Object value) {
    return Namespace.of(mapping).callForValue(STEPS, "put", mapping, key, value, 0);
  }

  @Override
  public @Nullable Object computeIfAbsent(
      @Nullable Object key, Function<? super @Nullable Object, ? extends @Nullable Object> make) {
    Objects.requireNonNull(make);
    Object held = get(key);
    Object made = held == null ? make.apply(key) : null;
    return made == null
        ? held
        : Namespace.of(mapping).callForValue(STEPS, "put_if_absent", mapping, key, made);
  }

  @Override
  public @Nullable Object computeIfPresent(
      @Nullable Object key,
      BiFunction<? super @Nullable Object, ? super Object, ? extends @Nullable Object> remap) {
    Objects.requireNonNull(remap);
    Object held = get(key);
    return held == null ? null : assign(key, remap.apply(key, held));
  }

  @Override
  public @Nullable Object compute(
      @Nullable Object key,
      BiFunction<? super @Nullable Object, ? super @Nullable Object, ? extends @Nullable Object>
          remap) {
    return assign(key, remap.apply(key, get(key)));
  }

  @Override
  public @Nullable Object merge(
      @Nullable Object key,
      Object value,
      BiFunction<? super Object, ? super Object, ? extends @Nullable Object> remap) {
    Objects.requireNonNull(value);
    Objects.requireNonNull(remap);
    Object held = get(key);
    return assign(key, held == null ? value : remap.apply(held, value));
  }

  /** Gives what Python then holds, so that a change to it reaches Python. Null removes the key. */
  private @Nullable Object assign(@Nullable Object key, @Nullable Object value) {
    if (value == null) {
      remove(key);
      return null;
    }
    return Namespace.of(mapping).callForValue(STEPS, "put_and_get", mapping, key, value);
  }

  @Override
  public @Nullable Object remove(@Nullable Object key) {
    return Namespace.of(mapping).callForValue(STEPS, "pop_key", mapping, key);
  }

  @Override
  public void clear() {
    mapping.invoke("clear").close();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Map<?, ?> map) || map.size() != size()) {
      return false;
    }
    try {
      for (Entry<?, ?> entry : entrySet()) {
        Object theirs = map.get(entry.getKey());
        if (!ItemEquality.areEqual(entry.getValue(), theirs)
            || (theirs == null && !map.containsKey(entry.getKey()))) {
          return false;
        }
      }
      return true;
    } catch (ClassCastException | NullPointerException cannotHoldOne) {
      return false;
    }
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (Entry<?, ?> entry : entrySet()) {
      hash += ItemEquality.hash(entry.getKey()) ^ ItemEquality.hash(entry.getValue());
    }
    return hash;
  }

  @Override
  public Set<@Nullable Object> keySet() {
    return new LiveSet(mapping, true);
  }

  @Override
  public Set<Entry<@Nullable Object, @Nullable Object>> entrySet() {
    return new Entries();
  }

  private final class Entries extends AbstractSet<Entry<@Nullable Object, @Nullable Object>> {
    @Override
    public int size() {
      return LiveMap.this.size();
    }

    @Override
    public boolean contains(@Nullable Object other) {
      return other instanceof Entry<?, ?> entry
          && ItemEquality.areEqual(getOrDefault(entry.getKey(), ABSENT), entry.getValue());
    }

    @Override
    public boolean remove(@Nullable Object other) {
      return other instanceof Entry<?, ?> entry
          && contains(entry)
          && keySet().remove(entry.getKey());
    }

    @Override
    public void clear() {
      LiveMap.this.clear();
    }

    @Override
    public Iterator<Entry<@Nullable Object, @Nullable Object>> iterator() {
      return new KeyIterator<>(mapping, true, "remove_key") {
        @Override
        public Entry<@Nullable Object, @Nullable Object> next() {
          return new LiveEntry(nextKey(), nextItem(), position());
        }
      };
    }
  }

  @SuppressWarnings("serial") // It is as unserialisable as its map.
  private final class LiveEntry extends SimpleEntry<@Nullable Object, @Nullable Object> {
    private final int position;

    LiveEntry(@Nullable Object key, @Nullable Object value, int position) {
      super(key, value);
      this.position = position;
    }

    @Override
    public @Nullable Object setValue(@Nullable Object value) {
      Namespace.of(mapping).callForValue(STEPS, "put", mapping, getKey(), value, position);
      return super.setValue(value);
    }
  }
}
