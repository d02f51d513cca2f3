package dev.jynx.internal.extend;

import dev.jynx.internal.crossing.Change;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.ElementTypes;
import dev.jynx.internal.crossing.Language;
import dev.jynx.internal.crossing.MirrorCodec;
import dev.jynx.internal.wire.Entries;
import org.jspecify.annotations.Nullable;

/** A dialect's list, dict or set, which the entry's own codec synchronises through a view. */
public final class DialectMirror extends MirrorCodec {
  private final Language dialect;
  private final MirrorCodec entry;

  public DialectMirror(Language dialect, int index) {
    this.dialect = dialect;
    this.index = index;
    entry = (MirrorCodec) Codecs.at(index);
    declare(Entries.flags(index), Entries.truncateTrailing(index));
  }

  @Override
  public int stride() {
    return entry.stride();
  }

  @Override
  public @Nullable Object[] items(Object collection) {
    return entry.items(dialect.view(collection));
  }

  @Override
  public Object create() {
    return dialect.create(index);
  }

  @Override
  public boolean py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    return entry.py2jy(dialect.view(collection), before, after);
  }

  @Override
  public boolean jyCheck(Object collection, @Nullable Object[] snapshot, @Nullable Object[] now) {
    return entry.jyCheck(dialect.view(collection), snapshot, now);
  }

  @Override
  public MirrorCodec nested(int index) {
    return dialect.mirrorCodec(index);
  }

  @Override
  public Object readItem(Decoder in, int tag) {
    return TaggedValue.read(in, tag);
  }

  @Override
  public void adapt(Change change, ElementTypes elementTypes) {
    for (int at = change.start; at < change.end; at++) {
      if (change.items[at] instanceof TaggedValue item) {
        change.items[at] = item.presentIn(dialect);
      }
    }
  }

  @Override
  public @Nullable Object valueOf(@Nullable Object item) {
    return item instanceof TaggedValue tagged ? tagged.value() : item;
  }

  @Override
  public boolean sharesItems() {
    return false;
  }
}
