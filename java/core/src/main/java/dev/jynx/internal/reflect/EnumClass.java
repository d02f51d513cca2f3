package dev.jynx.internal.reflect;

import dev.jynx.ConversionException;
import dev.jynx.internal.Excerpts;
import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.Map;

/** The names that the constants of one enum have in Python. */
public final class EnumClass {
  private static final PerClass<EnumClass> ALL = new PerClass<>(EnumClass::new);

  private final Class<?> type;
  private final Map<String, Object> constants = new LinkedHashMap<>();
  private final Map<Object, String> names = new LinkedHashMap<>();

  private EnumClass(Class<?> type) {
    this.type = type;
    for (Object constant : type.getEnumConstants()) {
      String name = ((Enum<?>) constant).name();
      String inPython = PythonNames.of(field(name), name).first();
      if (constants.put(inPython, constant) != null) {
        throw new ConversionException(
            type.getName() + " has two constants named " + inPython + ".");
      }
      names.put(constant, inPython);
    }
  }

  private Field field(String name) {
    try {
      return type.getDeclaredField(name);
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(type.getName() + " has no field for " + name + ".", e);
    }
  }

  public static Object constant(Class<?> type, String name) {
    Map<String, Object> constants = ALL.get(type).constants;
    Object constant = constants.get(name);
    if (constant == null) {
      throw new ConversionException(
          "%s has no constant '%s'. It has %s."
              .formatted(
                  type.getSimpleName(), Excerpts.of(name), String.join(", ", constants.keySet())));
    }
    return constant;
  }

  public static String nameOf(Enum<?> constant) {
    return ALL.get(constant.getDeclaringClass()).names.getOrDefault(constant, constant.name());
  }
}
