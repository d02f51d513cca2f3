package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.internal.reflect.Scalars;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Scope;
import dev.jynx.internal.wire.Want;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The links that a namespace's globals reach. Unlike a kept mirror, these also follow Java's
 * changes.
 *
 * <p>This object's lock guards its tables. No collection's code runs under it.
 */
public final class LinkedGlobals {
  private static final Link[] NO_LINKS = {};

  /** A refresh fails if Python changes the mirror meanwhile. After so many, the next one has it. */
  private static final int MAX_ATTEMPTS = 4;

  private final Namespace namespace;
  private final PyObject module;

  /** What each linked name was set to, by a number that the core gives back when that ends. */
  private final Map<Integer, Object> roots = new HashMap<>();

  /** Threads that set one collection at the same time each make a mirror. */
  private final IdentityHashMap<Object, List<Link>> byOriginal = new IdentityHashMap<>();

  /** All of those, or null if the table has changed. */
  private volatile Link @Nullable [] links = NO_LINKS;

  private int lastRoot;
  private boolean mayHaveStrays;

  /** While a message may mention a link, none is dropped. */
  private int holds;

  public LinkedGlobals(Namespace namespace, PyObject module) {
    this.namespace = namespace;
    this.module = module;
  }

  /** It refreshes nothing, so that it can replace a global that no longer crosses. */
  public void bind(String name, @Nullable Object value) {
    if (value != null && mayHoldMirrors(value)) {
      link(name, value);
      return;
    }
    try (Request request = Request.withoutRefresh(namespace)) {
      request.addName("jynx._namespace").addName("bind").add(module).add(name).add(value);
      request.value(Op.CALL_IN_MODULE, Want.VALUE, null);
    }
  }

  private static boolean mayHoldMirrors(Object value) {
    return Codecs.of(value).isCollection()
        || value instanceof PyTuple
        || value instanceof Marker.Instance
        || Dialects.own(value);
  }

  private void link(String name, Object value) {
    int root = addRoot(value);
    try (Request request = Request.withoutRefresh(namespace)) {
      boolean isBound = false;
      try {
        if (request.frame.isSynchronising) {
          throw new IllegalStateException(
              "A global cannot be linked while a collection is being synchronised.");
        }
        Mirrors table = new Mirrors();
        table.globals = this;
        request.useMirrors(table);
        request.putInt(root);
        request.add(module).add(name).add(value).send(Op.LINK, Want.VALUE);
        isBound = true;
        request.finish();
      } finally {
        List<Integer> ended = isBound ? List.of() : List.of(root);
        request.frame.synchronise(() -> prune(ended, 1));
      }
    }
  }

  private synchronized int addRoot(Object value) {
    holds++;
    roots.put(++lastRoot, value);
    namespace.globals = this;
    return lastRoot;
  }

  /** The collection's link, if it has one here. The links must be {@linkplain #holdLinks held}. */
  synchronized @Nullable Link find(Object collection) {
    List<Link> known = byOriginal.get(collection);
    return known == null ? null : known.get(0);
  }

  /** Takes links that a global may now reach. The caller settles them. */
  synchronized void adopt(List<Link> candidates, boolean mayLeaveStrays) {
    mayHaveStrays |= mayLeaveStrays || roots.isEmpty();
    for (Link link : candidates) {
      Object original = link.original();
      if (original != null && link.scope() == Scope.KEPT) {
        link.moveTo(namespace.number);
        byOriginal.computeIfAbsent(original, unused -> new ArrayList<>(1)).add(link);
        links = null;
      }
    }
  }

  synchronized void holdLinks() {
    holds++;
  }

  void releaseLinks() {
    prune(List.of(), 1);
  }

  /** Gives Java's changes to Python. */
  void refresh(Frame frame) {
    Link[] all = links;
    all = all != null ? all : listLinks();
    for (int i = 0; i < all.length; i++) {
      if (mayDiffer(all[i])) {
        List<Link> rest = List.of(all).subList(i, all.length);
        frame.synchronise(() -> refreshAll(rest));
        return;
      }
    }
  }

  private synchronized Link[] listLinks() {
    List<Link> all = new ArrayList<>(byOriginal.size());
    byOriginal.values().forEach(all::addAll);
    // Near in time is near in memory, and a holder comes before what it holds.
    all.sort((first, second) -> Long.compare(first.serial, second.serial));
    Link[] listed = all.toArray(NO_LINKS);
    links = listed;
    return listed;
  }

  private static boolean mayDiffer(Link link) {
    Object original = link.original();
    return original != null && !link.codec.holds(original, link.items());
  }

  private void refreshAll(List<Link> candidates) {
    holdLinks();
    try {
      for (Link link : candidates) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS && mayDiffer(link); attempt++) {
          if (link.scope() != namespace.number || Refresh.tryOnce(link, namespace)) {
            break;
          }
          WriteBack.collect(namespace, WriteBack.Occasion.MIDWAY);
        }
      }
    } finally {
      releaseLinks();
    }
  }

  /** Forgets these roots. The links that no global reaches any longer are then merely kept. */
  void prune(List<Integer> endedRoots) {
    prune(endedRoots, 0);
  }

  private void prune(List<Integer> endedRoots, int releasedHolds) {
    List<Link> strays = takeStrays(endedRoots, releasedHolds);
    if (!strays.isEmpty()) {
      Link.settle(namespace.interpreter, strays, null);
    }
  }

  private synchronized List<Link> takeStrays(List<Integer> endedRoots, int releasedHolds) {
    holds -= releasedHolds;
    for (Integer root : endedRoots) {
      mayHaveStrays |= roots.remove(root) != null;
    }
    if (!mayHaveStrays || holds > 0) {
      return List.of();
    }
    Set<Object> reached = reached();
    List<Link> strays = new ArrayList<>();
    byOriginal
        .entrySet()
        .removeIf(each -> !reached.contains(each.getKey()) && strays.addAll(each.getValue()));
    strays.forEach(link -> link.moveTo(Scope.KEPT));
    links = strays.isEmpty() ? links : null;
    mayHaveStrays = false;
    if (roots.isEmpty()) {
      namespace.globals = null;
    }
    return strays;
  }

  private Set<Object> reached() {
    Set<Object> reached = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<@Nullable Object[]> pending = new ArrayDeque<>();
    pending.add(roots.values().toArray());
    while (!pending.isEmpty()) {
      for (Object item : pending.remove()) {
        if (item != null && !Scalars.include(item) && mayHoldMirrors(item)) {
          follow(item, reached, pending);
        }
      }
    }
    return reached;
  }

  private void follow(Object item, Set<Object> reached, Collection<@Nullable Object[]> pending) {
    List<Link> known = byOriginal.get(item);
    if (known != null && reached.add(item)) {
      known.forEach(link -> pending.add(link.items()));
    } else if (known == null) {
      Object value = Dialects.standIn(item);
      if (value instanceof Marker.Instance instance) {
        pending.add(instance.call);
      } else if (value instanceof PyTuple tuple) {
        pending.add(API.carriedItems(tuple));
      }
    }
  }

  /** Takes Python's last changes, and unlinks every global. */
  public void close() {
    if (namespace.globals != null) {
      try (Request request = Request.collecting(namespace, WriteBack.Occasion.END)) {
        request.send(Op.UNLINK_GLOBALS, Want.VALUE);
      }
    }
  }
}
