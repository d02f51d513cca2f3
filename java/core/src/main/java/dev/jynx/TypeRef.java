package dev.jynx;

import dev.jynx.internal.reflect.Types;
import java.lang.reflect.Type;

/**
 * A generic type, for {@link PyObject#as(TypeRef)}: {@code new TypeRef<List<Integer>>() {}}.
 *
 * @param <T> the type
 */
public abstract class TypeRef<T> {
  private final Type type;

  /** Captures the subclass's type argument. */
  protected TypeRef() {
    type = Types.argumentOf(getClass(), TypeRef.class, 0);
  }

  /** Returns the type that this stands for. */
  public final Type type() {
    return type;
  }
}
