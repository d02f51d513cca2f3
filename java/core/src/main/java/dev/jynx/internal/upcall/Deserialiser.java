package dev.jynx.internal.upcall;

import dev.jynx.internal.reflect.ClassFinder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import org.jspecify.annotations.Nullable;

/** Reads a Java object from a pickle, with a namespace's classes. */
final class Deserialiser extends ObjectInputStream {
  private final ClassLoader loader;

  private Deserialiser(byte[] bytes, ClassLoader loader) throws IOException {
    super(new ByteArrayInputStream(bytes));
    this.loader = loader;
  }

  @SuppressWarnings("BanSerializableRead") // Loading a pickle may run any code as it is.
  static @Nullable Object read(byte[] bytes, ClassLoader loader)
      throws IOException, ClassNotFoundException {
    try (Deserialiser in = new Deserialiser(bytes, loader)) {
      return in.readObject();
    }
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass described)
      throws IOException, ClassNotFoundException {
    Class<?> found = ClassFinder.load(loader, described.getName());
    return found != null ? found : super.resolveClass(described);
  }
}
