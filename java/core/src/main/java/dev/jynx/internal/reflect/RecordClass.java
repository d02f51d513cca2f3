package dev.jynx.internal.reflect;

import dev.jynx.ConversionException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the records of one class, and takes them apart. */
public final class RecordClass {
  private static final PerClass<RecordClass> ALL = new PerClass<>(RecordClass::new);

  public record Component(String name, PythonNames names, Type type, Method accessor) {}

  public final List<Component> components = new ArrayList<>();
  private final Class<?> type;
  private final Constructor<?> constructor;

  private RecordClass(Class<?> type) {
    this.type = type;
    RecordComponent[] declared = type.getRecordComponents();
    Class<?>[] parameters = new Class<?>[declared.length];
    for (int i = 0; i < declared.length; i++) {
      String name = declared[i].getName();
      Method accessor = declared[i].getAccessor();
      // If this fails the member may still be public, and using it tells.
      accessor.trySetAccessible();
      PythonNames names = PythonNames.of(declared[i], name);
      components.add(new Component(name, names, declared[i].getGenericType(), accessor));
      parameters[i] = declared[i].getType();
    }
    try {
      constructor = type.getDeclaredConstructor(parameters);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(type.getName() + " has no canonical constructor.", e);
    }
    constructor.trySetAccessible();
  }

  public static RecordClass of(Class<?> type) {
    return ALL.get(type);
  }

  public Object make(@Nullable Object[] values) {
    try {
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new ConversionException(
          type.getSimpleName() + " refuses these values: " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw closed(e);
    }
  }

  /** The keys and the values of the record's dict, in turn. */
  public @Nullable Object[] items(Object record) {
    @Nullable Object[] items = new Object[2 * components.size()];
    int at = 0;
    try {
      for (Component component : components) {
        items[at++] = component.names().first();
        items[at++] = component.accessor().invoke(record);
      }
    } catch (InvocationTargetException e) {
      throw new ConversionException(
          type.getSimpleName() + " cannot be read: " + e.getCause(), e.getCause());
    } catch (IllegalAccessException e) {
      throw closed(e);
    }
    return items;
  }

  private ConversionException closed(ReflectiveOperationException cause) {
    return new ConversionException(
        "Jynx may not use " + type.getName() + ". Its module must open the package to dev.jynx.",
        cause);
  }
}
