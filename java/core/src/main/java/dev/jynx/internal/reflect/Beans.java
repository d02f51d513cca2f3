package dev.jynx.internal.reflect;

import dev.jynx.PyName;
import dev.jynx.spi.DataClass;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JavaBeans conventions, without {@code java.beans}, which is in the desktop's module. */
public final class Beans {
  private static final String NAMING_ANNOTATION = "java.beans.ConstructorProperties";

  /** Each public getter's and public field's property, in the order of the class's fields. */
  private final Map<String, Member> readers = new LinkedHashMap<>();

  /** By their names in lower case, because {@code getxMin} and {@code getXMin} are both in use. */
  private final Map<String, Field> fields = new LinkedHashMap<>();

  private final Map<String, Member> writers = new HashMap<>();

  private Beans(Class<?> type) {
    addFields(type);
    Map<String, Method> getters = new TreeMap<>();
    for (Method method : type.getMethods()) {
      String name = propertyOfGetter(method);
      if (name != null && !Access.isBridge(method)) {
        getters.putIfAbsent(name.toLowerCase(Locale.ROOT), method);
      }
    }
    fields.forEach(
        (key, field) -> {
          Method getter = getters.remove(key);
          if (getter != null) {
            addGetter(type, field.getName(), getter);
          } else if (Modifier.isPublic(field.getModifiers())) {
            readers.put(field.getName(), field);
            if (!Modifier.isFinal(field.getModifiers())) {
              writers.put(field.getName(), field);
            }
          }
        });
    // One with neither a field nor a setter computes something, and is no data.
    for (Method getter : getters.values()) {
      if (setterFor(type, getter) != null) {
        addGetter(type, Objects.requireNonNull(propertyOfGetter(getter)), getter);
      }
    }
  }

  private void addFields(Class<?> type) {
    if (type != Object.class) {
      addFields(type.getSuperclass());
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
          String key = field.getName().toLowerCase(Locale.ROOT);
          // Two fields may differ only in case.
          fields.put(fields.containsKey(key) ? field.toString() : key, field);
        }
      }
    }
  }

  private void addGetter(Class<?> type, String name, Method getter) {
    readers.put(name, getter);
    Method setter = setterFor(type, getter);
    if (setter != null) {
      writers.put(name, setter);
    }
  }

  /** False for the JDK's classes, whose getters often do more than read, and for Jynx's own. */
  public static boolean isApplications(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader != null
        && loader != ClassLoader.getPlatformClassLoader()
        && !type.getPackageName().equals("dev.jynx");
  }

  /** Null unless it is named and typed as a getter. */
  public static @Nullable String propertyOfGetter(Method method) {
    boolean reads =
        method.getParameterCount() == 0
            && method.getReturnType() != void.class
            && !Modifier.isStatic(method.getModifiers())
            && isApplications(method.getDeclaringClass());
    boolean asks =
        Types.boxed(method.getReturnType()) == Boolean.class && method.getName().startsWith("is");
    return reads ? propertyAfter(asks ? "is" : "get", method.getName()) : null;
  }

  /** Null unless it is named and typed as a setter. */
  public static @Nullable String propertyOfSetter(Method method) {
    return method.getParameterCount() == 1 ? propertyAfter("set", method.getName()) : null;
  }

  private static @Nullable String propertyAfter(String prefix, String method) {
    String rest = method.startsWith(prefix) ? method.substring(prefix.length()) : "";
    boolean isAcronym = rest.length() > 1 && Character.isUpperCase(rest.charAt(1));
    if (isAcronym) {
      return rest;
    }
    return rest.isEmpty() || !Character.isUpperCase(rest.charAt(0))
        ? null
        : Character.toLowerCase(rest.charAt(0)) + rest.substring(1);
  }

  public static String setterName(Method getter) {
    return "set" + getter.getName().substring(getter.getName().startsWith("is") ? 2 : 3);
  }

  /** One that takes what the getter gives. A getter may give an optional of that. */
  private static @Nullable Method setterFor(Class<?> type, Method getter) {
    Type given = Generics.within(type, getter.getGenericReturnType());
    Class<?> raw = Types.boxed(Types.erase(given));
    Class<?> content = raw == Optional.class ? Types.erase(Types.argumentOf(given, raw, 0)) : raw;
    for (Method method : type.getMethods()) {
      if (method.getName().equals(setterName(getter))
          && method.getParameterCount() == 1
          && !Modifier.isStatic(method.getModifiers())
          && !Access.isBridge(method)) {
        Class<?> taken = Types.boxed(Types.erase(Generics.within(type, typeOf(method))));
        if (taken == raw || taken == content) {
          return method;
        }
      }
    }
    return null;
  }

  /** Null unless the class holds only data, and can be made from it. */
  static @Nullable DataClass describe(Class<?> type) {
    if (Modifier.isAbstract(type.getModifiers())
        || AutoCloseable.class.isAssignableFrom(type)
        || Iterable.class.isAssignableFrom(type)) {
      return null;
    }
    for (Class<?> each = type; each != Object.class; each = each.getSuperclass()) {
      if (!isApplications(each)) {
        return null;
      }
    }
    return new Beans(type).madeByBest(type.getDeclaredConstructors());
  }

  /** The constructor that leaves the fewest properties unset, and of those the shortest. */
  private @Nullable DataClass madeByBest(Constructor<?>[] constructors) {
    Arrays.sort(constructors, Comparator.comparingInt(Constructor::getParameterCount));
    DataClass best = null;
    long most = 0;
    for (Constructor<?> constructor : constructors) {
      List<String> names = parameterNames(constructor);
      if (names != null
          && readers.keySet().containsAll(names)
          && !Modifier.isPrivate(constructor.getModifiers())) {
        long set = Stream.concat(names.stream(), writers.keySet().stream()).distinct().count();
        if (set > most) {
          most = set;
          best = madeBy(constructor, names);
        }
      }
    }
    return best;
  }

  private static @Nullable List<String> parameterNames(Constructor<?> constructor) {
    for (Annotation annotation : constructor.getAnnotations()) {
      Class<?> kind = annotation.annotationType();
      try {
        if (kind.getName().equals(NAMING_ANNOTATION)) {
          String[] names = (String[]) kind.getMethod("value").invoke(annotation);
          return names.length == constructor.getParameterCount() ? List.of(names) : null;
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(NAMING_ANNOTATION + " cannot be read.", e);
      }
    }
    List<Parameter> parameters = List.of(constructor.getParameters());
    return parameters.stream().allMatch(Parameter::isNamePresent)
        ? parameters.stream().map(Parameter::getName).toList()
        : null;
  }

  private DataClass madeBy(Constructor<?> constructor, List<String> parameters) {
    List<DataClass.Property> properties = new ArrayList<>();
    @Nullable Member[] setters = new Member[readers.size()];
    int[] places = new int[parameters.size()];
    readers.forEach(
        (name, reader) -> {
          int position = parameters.indexOf(name);
          Member writer = writers.get(name);
          DataClass.Need need = DataClass.Need.READ_ONLY;
          Type type = Object.class;
          if (position >= 0) {
            places[position] = properties.size();
            need = DataClass.Need.REQUIRED;
            type = constructor.getParameters()[position].getParameterizedType();
          } else if (writer != null) {
            ((AccessibleObject) writer).trySetAccessible();
            setters[properties.size()] = writer;
            need = DataClass.Need.OPTIONAL;
            type = typeOf(writer);
          }
          properties.add(new DataClass.Property(name, type, annotated(name, reader), reader, need));
        });
    constructor.trySetAccessible();
    return new DataClass(properties, values -> make(constructor, places, setters, values));
  }

  private AnnotatedElement annotated(String name, Member reader) {
    Field field = fields.get(name.toLowerCase(Locale.ROOT));
    return field != null && field.isAnnotationPresent(PyName.class)
        ? field
        : (AnnotatedElement) reader;
  }

  private static Type typeOf(Member writer) {
    return writer instanceof Method setter
        ? Access.declaration(setter).getGenericParameterTypes()[0]
        : ((Field) writer).getGenericType();
  }

  private static Object make(
      Constructor<?> constructor,
      int[] places,
      @Nullable Member[] setters,
      @Nullable Object[] values)
      throws ReflectiveOperationException {
    @Nullable Object[] arguments = new Object[places.length];
    for (int i = 0; i < places.length; i++) {
      arguments[i] = values[places[i]];
    }
    Object bean = constructor.newInstance(arguments);
    for (int i = 0; i < setters.length; i++) {
      if (values[i] != DataClass.ABSENT && setters[i] instanceof Method setter) {
        setter.invoke(bean, values[i]);
      } else if (values[i] != DataClass.ABSENT && setters[i] instanceof Field field) {
        field.set(bean, values[i]);
      }
    }
    return bean;
  }
}
