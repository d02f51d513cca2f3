package dev.jynx.internal.upcall;

import dev.jynx.internal.Log;
import dev.jynx.internal.asm.ClassReader;
import dev.jynx.internal.asm.ClassVisitor;
import dev.jynx.internal.asm.FieldVisitor;
import dev.jynx.internal.asm.MethodVisitor;
import dev.jynx.internal.asm.Opcodes;
import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.wire.Natives;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A class's public members, less those that name a class which is missing. Reflection then lists
 * none at all, so they are read from the class file, and JNI reflects them one by one.
 */
final class PublicMembers {
  private PublicMembers() {}

  /** The methods, as {@link Access#methods} gives them. */
  static List<Access.Reached> reached(Class<?> type, List<Class<?>> ancestors) {
    return Access.methods(type, ancestors, methods(type, ancestors));
  }

  private static List<Method> methods(Class<?> type, List<Class<?>> ancestors) {
    try {
      return List.of(type.getMethods());
    } catch (LinkageError missing) {
      Map<List<?>, Method> all = new LinkedHashMap<>();
      for (Method method : inherited(type, ancestors, Method.class)) {
        Class<?> owner = method.getDeclaringClass();
        if (owner == type || !(owner.isInterface() && Modifier.isStatic(method.getModifiers()))) {
          all.putIfAbsent(List.of(method.getName(), Access.typeOf(method)), method);
        }
      }
      return List.copyOf(all.values());
    }
  }

  static List<Field> fields(Class<?> type, List<Class<?>> ancestors) {
    try {
      return List.of(type.getFields());
    } catch (LinkageError missing) {
      return inherited(type, ancestors, Field.class);
    }
  }

  static List<Constructor<?>> constructors(Class<?> type) {
    try {
      return List.of(type.getConstructors());
    } catch (LinkageError missing) {
      List<Constructor<?>> all = new ArrayList<>();
      declared(type, Constructor.class).forEach(all::add);
      return all;
    }
  }

  private static <M> List<M> inherited(Class<?> type, List<Class<?>> ancestors, Class<M> kind) {
    List<M> all = declared(type, kind);
    ancestors.forEach(ancestor -> all.addAll(declared(ancestor, kind)));
    return all;
  }

  private static <M> List<M> declared(Class<?> type, Class<M> kind) {
    List<M> found = new ArrayList<>();
    try {
      Member[] all =
          kind == Method.class
              ? type.getDeclaredMethods()
              : kind == Field.class ? type.getDeclaredFields() : type.getDeclaredConstructors();
      Stream.of(all)
          .filter(it -> Modifier.isPublic(it.getModifiers()))
          .map(kind::cast)
          .forEach(found::add);
    } catch (LinkageError missing) {
      String file = "/" + type.getName().replace('.', '/') + ".class";
      try (InputStream bytes = type.getResourceAsStream(file)) {
        Reflector reflector = new Reflector(type);
        new ClassReader(bytes).accept(reflector, ClassReader.SKIP_CODE);
        reflector.members.stream().filter(kind::isInstance).map(kind::cast).forEach(found::add);
      } catch (IOException | IllegalArgumentException unreadable) {
        Log.warn(type.getName() + " names a missing class, so Python lacks some members.", missing);
      }
    }
    return found;
  }

  @SuppressWarnings("NullAway") // ASM takes null for no visitor.
  private static final class Reflector extends ClassVisitor {
    final List<Object> members = new ArrayList<>();
    private final Class<?> type;

    Reflector(Class<?> type) {
      super(Opcodes.ASM9);
      this.type = type;
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access, String name, String descriptor, String signature, Object value) {
      add(access, name, descriptor);
      return null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      add(access, name, descriptor);
      return null;
    }

    private void add(int access, String name, String descriptor) {
      try {
        if (Modifier.isPublic(access)) {
          members.add(Natives.reflect(type, name, descriptor, Modifier.isStatic(access)));
        }
      } catch (LinkageError missing) {
        // This is a member that Python cannot have.
      }
    }
  }
}
