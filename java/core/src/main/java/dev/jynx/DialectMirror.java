package dev.jynx;

import org.jspecify.annotations.Nullable;

/** A dialect's list, dict or set, which the entry's own codec synchronises through a view. */
final class DialectMirror extends MirrorCodec {
  private final Dialect dialect;
  private final MirrorCodec entry;

  DialectMirror(Dialect dialect, int index) {
    this.dialect = dialect;
    this.index = index;
    entry = (MirrorCodec) Codecs.at(index);
  }

  @Override
  int stride() {
    return entry.stride();
  }

  @Override
  @Nullable Object[] items(Object collection) {
    return entry.items(dialect.view(collection));
  }

  @Override
  Object create() {
    return dialect.create(index);
  }

  @Override
  boolean py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    return entry.py2jy(dialect.view(collection), before, after);
  }

  @Override
  boolean jyCheck(Object collection, @Nullable Object[] snapshot, @Nullable Object[] now) {
    return entry.jyCheck(dialect.view(collection), snapshot, now);
  }

  @Override
  MirrorCodec nested(int index) {
    return dialect.mirrorCodec(index);
  }

  @Override
  Object readItem(Decoder in, int tag) {
    return Arrival.read(in, tag);
  }

  @Override
  void adapt(Change change, Shape shape) {
    for (int at = change.start; at < change.end; at++) {
      if (change.items[at] instanceof Arrival item) {
        change.items[at] = item.presentIn(dialect);
      }
    }
  }
}
