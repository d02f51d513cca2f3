package dev.jynx.internal.crossing;

import org.jspecify.annotations.Nullable;

/** What Jynx asks of a {@code Dialect}, whose methods of the same names say what each does. */
public interface Language {
  /** The class that all of the language's objects are instances of. */
  Class<?> root();

  @Nullable Object standIn(Object object);

  @Nullable Number numberFor(@Nullable Object object);

  Object present(int entry, boolean isSubclass, @Nullable Object value);

  Object view(Object collection);

  Object create(int entry);

  /** The codec for the language's lists, dicts or sets. */
  MirrorCodec mirrorCodec(int entry);
}
