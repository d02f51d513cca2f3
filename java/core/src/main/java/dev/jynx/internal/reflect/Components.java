package dev.jynx.internal.reflect;

import dev.jynx.ConversionException;
import dev.jynx.spi.DataClass;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Makes the instances of a record, a bean or another {@link DataClass}, and takes them apart. */
public final class Components {
  private static final PerClass<Optional<Components>> ALL = new PerClass<>(Components::find);

  public record Component(DataClass.Property property, PythonNames names) {}

  /** Those that Python gives. */
  public final List<Component> given = new ArrayList<>();

  /** A class may be one by chance, so a value that fits in no way must not pass for it. */
  public final boolean isBean;

  private final List<Component> all = new ArrayList<>();
  private final Class<?> type;
  private final DataClass.Maker maker;

  private static final class Finders {
    static final List<DataClass.Finder> ALL =
        ServiceLoader.load(DataClass.Finder.class, Finders.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
  }

  private Components(Class<?> type, DataClass described, boolean isBean) {
    this.isBean = isBean;
    this.type = type;
    maker = described.maker();
    for (DataClass.Property property : described.properties()) {
      // If this fails the member may still be public, and using it tells.
      ((AccessibleObject) property.reader()).trySetAccessible();
      Component component =
          new Component(property, PythonNames.of(property.annotated(), property.name()));
      all.add(component);
      if (property.need() != DataClass.Need.READ_ONLY) {
        given.add(component);
      }
    }
  }

  /** Whether the class is a record, a bean or another language's data class. */
  public static boolean include(Class<?> type) {
    return type.isRecord() || (Beans.isApplications(type) && ALL.get(type).isPresent());
  }

  public static Components of(Class<?> type) {
    return ALL.get(type).orElseThrow();
  }

  private static Optional<Components> find(Class<?> type) {
    if (type.isRecord()) {
      return Optional.of(new Components(type, describeRecord(type), false));
    }
    try {
      for (DataClass.Finder finder : Finders.ALL) {
        DataClass found = finder.find(type);
        if (found != null) {
          return Optional.of(new Components(type, found, false));
        }
      }
      DataClass bean = Beans.describe(type);
      return bean == null ? Optional.empty() : Optional.of(new Components(type, bean, true));
    } catch (NoClassDefFoundError | TypeNotPresentException missing) {
      return Optional.empty();
    }
  }

  private static DataClass describeRecord(Class<?> type) {
    List<DataClass.Property> properties = new ArrayList<>();
    List<Class<?>> parameters = new ArrayList<>();
    for (RecordComponent each : type.getRecordComponents()) {
      properties.add(
          new DataClass.Property(
              each.getName(),
              each.getGenericType(),
              each,
              each.getAccessor(),
              DataClass.Need.REQUIRED));
      parameters.add(each.getType());
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters.toArray(Class<?>[]::new));
      constructor.trySetAccessible();
      return new DataClass(properties, constructor::newInstance);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(type.getName() + " has no canonical constructor.", e);
    }
  }

  /** Takes a value for each of {@link #given}. */
  public Object make(@Nullable Object[] values) {
    try {
      return maker.make(values.length == all.size() ? values : withReadOnly(values));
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

  private @Nullable Object[] withReadOnly(@Nullable Object[] values) {
    @Nullable Object[] spread = new Object[all.size()];
    for (int i = 0, next = 0; i < spread.length; i++) {
      boolean isReadOnly = all.get(i).property.need() == DataClass.Need.READ_ONLY;
      spread[i] = isReadOnly ? DataClass.ABSENT : values[next++];
    }
    return spread;
  }

  /** The keys and the values of the instance's dict, in turn. */
  public @Nullable Object[] items(Object instance) {
    @Nullable Object[] items = new Object[2 * all.size()];
    int at = 0;
    try {
      for (Component component : all) {
        Member reader = component.property.reader();
        items[at++] = component.names.first();
        items[at++] =
            reader instanceof Method getter
                ? getter.invoke(instance)
                : ((Field) reader).get(instance);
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
