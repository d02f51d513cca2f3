package dev.jynx;

import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.views.LiveMap;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Python {@code dict}, as a live map of what {@link #toJava} gives, in Python's order.
 *
 * <p>KeyCache are compared as Python compares them, so {@code 1}, {@code 1.0} and {@code true} are
 * one.
 */
public class PyDict extends PyObject implements Map<@Nullable Object, @Nullable Object> {
  private final LiveMap view;

  PyDict(Peer peer) {
    super(peer);
    view = new LiveMap(this);
  }

  @Override
  public int size() {
    return view.size();
  }

  @Override
  public boolean isEmpty() {
    return view.isEmpty();
  }

  @Override
  public void clear() {
    view.clear();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || view.equals(other);
  }

  @Override
  public int hashCode() {
    return view.hashCode();
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return view.containsKey(key);
  }

  @Override
  public boolean containsValue(@Nullable Object value) {
    return view.containsValue(value);
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    return view.get(key);
  }

  @Override
  public @Nullable Object getOrDefault(@Nullable Object key, @Nullable Object absent) {
    return view.getOrDefault(key, absent);
  }

  @Override
  public @Nullable Object put(@Nullable Object key, @Nullable Object value) {
    return view.put(key, value);
  }

  @Override
  public void putAll(Map<?, ?> entries) {
    view.putAll(entries);
  }

  /** Returns what Python holds: for a new {@code ArrayList}, a live {@link PyList}. */
  @Override
  public @Nullable Object computeIfAbsent(
      @Nullable Object key, Function<? super @Nullable Object, ? extends @Nullable Object> make) {
    return view.computeIfAbsent(key, make);
  }

  @Override
  public @Nullable Object computeIfPresent(
      @Nullable Object key,
      BiFunction<? super @Nullable Object, ? super Object, ? extends @Nullable Object> remap) {
    return view.computeIfPresent(key, remap);
  }

  @Override
  public @Nullable Object compute(
      @Nullable Object key,
      BiFunction<? super @Nullable Object, ? super @Nullable Object, ? extends @Nullable Object>
          remap) {
    return view.compute(key, remap);
  }

  @Override
  public @Nullable Object merge(
      @Nullable Object key,
      Object value,
      BiFunction<? super Object, ? super Object, ? extends @Nullable Object> remap) {
    return view.merge(key, value, remap);
  }

  @Override
  public @Nullable Object remove(@Nullable Object key) {
    return view.remove(key);
  }

  @Override
  public Set<@Nullable Object> keySet() {
    return view.keySet();
  }

  @Override
  public Collection<@Nullable Object> values() {
    return view.values();
  }

  @Override
  public Set<Entry<@Nullable Object, @Nullable Object>> entrySet() {
    return view.entrySet();
  }
}
