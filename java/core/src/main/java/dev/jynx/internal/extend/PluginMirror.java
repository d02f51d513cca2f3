package dev.jynx.internal.extend;

import dev.jynx.CollectionCodec;
import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Change;
import dev.jynx.internal.crossing.MirrorCodec;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.types.ListCodec;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A plugin's mirrored collection. The two sides' changes merge as they do for a list. */
final class PluginMirror extends MirrorCodec {
  /** No mirror of this entry exists until this class loader has loaded the plugin. */
  private CollectionCodec<Object> codec() {
    return Objects.requireNonNull(Plugins.at(index)).collectionCodec();
  }

  @Override
  public PyObject peer(Peer peer) {
    return Plugins.peer(peer);
  }

  @Override
  public @Nullable Object[] items(Object collection) {
    return codec().items(collection).toArray();
  }

  @Override
  public Object create() {
    return Objects.requireNonNull(codec().create(), "create gave null");
  }

  @Override
  public @Nullable Object replaced(Change change, int at) {
    return ListCodec.replacedInPlace(change, at);
  }

  @Override
  public boolean jyCheck(Object collection, @Nullable Object[] snapshot, @Nullable Object[] now) {
    return !areSame(snapshot, now);
  }

  @Override
  public boolean py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    @Nullable Object[] now = items(collection);
    // The rule for a side that has only appended serves either side.
    @Nullable Object[] merged =
        sameAtStart(before, after) == before.length
            ? ListCodec.merge(before, now, after)
            : ListCodec.merge(before, after, now);
    if (merged == null) {
      return false;
    }
    try {
      edit(collection, now, merged);
    } catch (RuntimeException e) {
      throw undone(e, () -> edit(collection, items(collection), now));
    }
    return true;
  }

  private void edit(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    int head = sameAtStart(before, after);
    int tail = sameAtEnd(before, after, head);
    if (head + tail == Math.max(before.length, after.length)) {
      return;
    }
    var middle = Arrays.asList(after).subList(head, after.length - tail);
    codec().replace(collection, head, before.length - tail, Collections.unmodifiableList(middle));
    // A bounded queue, for one, drops items without a word.
    if (!areSame(items(collection), after)) {
      throw new ConversionException("it does not keep all the items, in order");
    }
  }
}
