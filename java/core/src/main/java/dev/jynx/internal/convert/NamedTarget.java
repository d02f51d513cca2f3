package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Components;
import dev.jynx.internal.reflect.EnumClass;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.wire.Step;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record or a bean, which is made from named values, or an enum, from a constant's name. */
final class NamedTarget extends Target {
  private static final int LAST_RESORT = 4 * RESHAPED;

  private volatile @Nullable List<Target> components;

  NamedTarget(Type type) {
    super(type);
  }

  @Override
  int want() {
    return Want.OBJECT;
  }

  @Override
  int step() {
    return raw.isEnum() ? Step.NAME : Step.FIELDS;
  }

  @Override
  public List<Target> parts() {
    List<Target> known = raw.isEnum() ? List.of() : components;
    if (known == null) {
      known =
          Components.of(raw).given.stream()
              .map(component -> of(Generics.within(type, component.property().type())))
              .toList();
      components = known;
    }
    return known;
  }

  @Override
  @Nullable Object contentOf(PyObject object) {
    // A member of a Python enum goes by its name, even if it is a str or an int too.
    return raw.isEnum() && !API.isValue(object) ? object : API.contentOf(object);
  }

  @Override
  Object make(Object source, Object content) {
    if (raw.isEnum() && content instanceof String name) {
      return EnumClass.constant(raw, name);
    }
    return source instanceof PyObject object ? plan().convert(object) : TypeCodec.NO_MATCH;
  }

  @Override
  public int cost(@Nullable Object argument) {
    if (!raw.isEnum() && !raw.isRecord() && Converter.to(raw) == null) {
      // Many a class is a bean by chance, so it comes after every other choice.
      return argument instanceof PythonArgument python && !python.isFunction()
          ? LAST_RESORT
          : NEVER;
    }
    boolean hasNames =
        argument instanceof PythonArgument || (raw.isEnum() && argument instanceof String);
    return hasNames ? RESHAPED : super.cost(argument);
  }
}
