package dev.jynx.internal.extend;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PluginException;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.TypeMap;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.start.LibraryCopies;
import dev.jynx.internal.types.AddedEntries;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.types.Layouts;
import dev.jynx.internal.wire.Form;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Loads type plugins. Whatever can refuse one does so before the core registers its entries. */
public final class Plugins {
  private static final Map<Integer, PluginEntry> BY_INDEX = new ConcurrentHashMap<>();
  private static final Map<Long, List<TypeMap.Entry>> BY_LIBRARY = new ConcurrentHashMap<>();

  private Plugins() {}

  /** Null unless this class loader has loaded the plugin that has this entry. */
  static @Nullable PluginEntry at(int index) {
    return BY_INDEX.get(index);
  }

  /** It is a plain one until this class loader has loaded the plugin. */
  static PyObject peer(Peer peer) {
    PluginEntry entry = at(peer.index());
    return entry == null ? API.plainPeer(peer) : entry.peer(peer);
  }

  public static List<TypeMap.Entry> load(Namespace namespace, Class<?> owner, String resource) {
    Path library;
    try (InputStream in = owner.getResourceAsStream(resource)) {
      if (in == null) {
        throw new PluginException(resource, owner.getName() + " has no such resource", null);
      }
      library = LibraryCopies.ofPlugin(in.readAllBytes());
    } catch (IOException e) {
      throw new PluginException(resource, "it cannot be extracted: " + e, e);
    }
    return load(namespace, resource, library, owner.getClassLoader());
  }

  public static List<TypeMap.Entry> load(
      Namespace namespace, Object name, Path library, @Nullable ClassLoader given) {
    ClassLoader loader = given != null ? given : Plugins.class.getClassLoader();
    int host = namespace.interpreter.transport.host();
    String file = library.toAbsolutePath().toString();
    // Imports and class initialisers may load plugins too, so they run outside the lock.
    try (PyObject plugin = namespace.call("jynx._native", "open_plugin", file)) {
      List<PluginEntry> entries = new ArrayList<>();
      try (PyObject rows = plugin.invoke("describe")) {
        for (PyObject row : rows.iterate()) {
          entries.add(new PluginEntry(row, loader));
        }
      }
      List<TypeMap.Entry> registered = Converter.exclusively(() -> registerOnce(plugin, entries));
      plugin.invoke("enable", host);
      return registered;
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw reported(namespace, new PluginException(name, e.getMessage(), e.getCause()));
    } catch (PyException e) {
      if (!e.typeName().equals("ImportError")) {
        throw e;
      }
      throw reported(namespace, new PluginException(name, e.value().toString(), e.getCause()));
    }
  }

  private static PluginException reported(Namespace namespace, PluginException refusal) {
    try {
      namespace.call("jynx._native", "report_refusal", refusal.getMessage()).close();
    } catch (RuntimeException e) {
      refusal.addSuppressed(e);
    }
    return refusal;
  }

  private static List<TypeMap.Entry> registerOnce(PyObject plugin, List<PluginEntry> entries) {
    long identity = plugin.invoke("identity").asLong();
    List<TypeMap.Entry> known = BY_LIBRARY.get(identity);
    if (known == null) {
      known = register(plugin, entries);
      BY_LIBRARY.put(identity, known);
    } else if (!known.equals(numbered(entries, known.isEmpty() ? 0 : known.get(0).index()))) {
      throw new IllegalStateException("it is loaded already, with another class loader's classes");
    }
    return known;
  }

  private static List<TypeMap.Entry> register(PyObject plugin, List<PluginEntry> entries) {
    List<Class<?>> reserved = new ArrayList<>();
    int first;
    try {
      Set<Class<?>> claimed = new HashSet<>();
      for (PluginEntry entry : entries) {
        Class<?> source = entry.source;
        if (source == null) {
          continue;
        }
        if (!claimed.add(source)) {
          throw new IllegalArgumentException("two of its entries are for " + source.getName());
        } else if (entry.isStub()) {
          Layouts.reserve(source);
          reserved.add(source);
        } else {
          Converter.requireFree(Namespace.of(plugin).interpreter, source);
        }
      }
      first = plugin.invoke("register").as(int.class);
      reserved.clear();
    } finally {
      reserved.forEach(Layouts::cancel);
    }
    List<TypeMap.Entry> rows = numbered(entries, first);
    for (int i = 0; i < rows.size(); i++) {
      publish(entries.get(i), rows.get(i));
    }
    return rows;
  }

  private static List<TypeMap.Entry> numbered(List<PluginEntry> entries, int first) {
    List<TypeMap.Entry> rows = new ArrayList<>();
    entries.forEach(entry -> rows.add(entry.at(first + rows.size())));
    return List.copyOf(rows);
  }

  /** This makes no call into Python, so an interrupt cannot leave it half done. */
  private static void publish(PluginEntry entry, TypeMap.Entry row) {
    BY_INDEX.put(row.index(), entry);
    AddedEntries.add(row);
    if (entry.isStub()) {
      Layouts.assign(entry.jyClass, row.index(), entry::writeParts);
    } else if (entry.source != null && entry.isCollection()) {
      CollectionSources.add(entry.source, row.index());
    } else if (entry.source != null) {
      Converter.addMirrored(
          row,
          (out, value) -> {
            out.putTag(row.index(), Form.CONTENT);
            entry.writeParts(out, value);
          });
    }
  }
}
