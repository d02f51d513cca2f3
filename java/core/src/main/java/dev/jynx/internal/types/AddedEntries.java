package dev.jynx.internal.types;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The entries that this class loader has added to the builtin ones. */
public final class AddedEntries {
  private static final Map<Integer, TypeMap.Entry> BY_INDEX = new ConcurrentSkipListMap<>();

  private AddedEntries() {}

  public static TypeMap.Entry add(TypeMap.Entry entry) {
    BY_INDEX.put(entry.index(), entry);
    return entry;
  }

  /** In the order of their indexes. */
  public static Collection<TypeMap.Entry> all() {
    return BY_INDEX.values();
  }

  /** An entry that another class loader's copy of Jynx registered is a Python type to this one. */
  public static TypeMap.Entry at(int index) {
    TypeMap.Entry entry = BY_INDEX.get(index);
    return entry != null ? entry : API.entry(TmeIndex.TME_INDEX_BASE_OBJECT);
  }
}
