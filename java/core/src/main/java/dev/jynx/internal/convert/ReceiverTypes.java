package dev.jynx.internal.convert;

import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.refs.JavaObjects;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Collection;
import java.util.Map;

/** Works out what a type variable stands for in one object, whose own type arguments are erased. */
public final class ReceiverTypes {
  private ReceiverTypes() {}

  /** For a value that the receiver is about to store. */
  public static Type ofStored(JavaObjects held, Object receiver, Type type) {
    return of(held, receiver, type, true, true);
  }

  /**
   * What a type is for this receiver: by its class, else by the declaration that Python got it
   * through, else by the elements that it has, if {@code sample} is set.
   *
   * @param stores whether the receiver is about to store a value of the type
   */
  public static Type of(
      JavaObjects held, Object receiver, Type type, boolean sample, boolean stores) {
    Map<Type, Type> inherited = Generics.inherited(receiver.getClass());
    return Generics.substitute(
        type,
        variable -> {
          Type bound = inherited.getOrDefault(variable, variable);
          return Generics.substitute(
              bound, open -> guess(held, receiver, inherited, open, sample, stores));
        });
  }

  private static Type guess(
      JavaObjects held,
      Object receiver,
      Map<Type, Type> inherited,
      Type open,
      boolean sample,
      boolean stores) {
    if (held.declaredType(receiver) instanceof ParameterizedType declared) {
      Type[] variables = Types.erase(declared).getTypeParameters();
      for (int i = 0; i < variables.length; i++) {
        Type argument = declared.getActualTypeArguments()[i];
        if (open.equals(inherited.getOrDefault(variables[i], variables[i]))
            && !(argument instanceof TypeVariable
                || argument instanceof WildcardType
                || argument instanceof Generics.Likely)) {
          return argument;
        }
      }
    }
    Type likely = null;
    if (sample
        && receiver instanceof Collection<?> items
        && open.equals(inherited.get(Generics.ELEMENT))) {
      likely = Neighbours.typeOf(receiver, () -> items, true, stores);
    } else if (sample
        && receiver instanceof Map<?, ?> map
        && open.equals(inherited.get(Generics.KEY))) {
      likely = Neighbours.typeOf(receiver, map::keySet, true, stores);
    } else if (sample
        && receiver instanceof Map<?, ?> map
        && open.equals(inherited.get(Generics.VALUE))) {
      likely = Neighbours.typeOf(receiver, map::values, false, stores);
    }
    return likely != null ? likely : open;
  }
}
