package dev.jynx.internal.upcall;

import dev.jynx.internal.asm.ClassWriter;
import dev.jynx.internal.asm.MethodVisitor;
import dev.jynx.internal.asm.Opcodes;
import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.reflect.Types;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Writes the class file for a {@link Subclass}.
 *
 * <p>The class names nothing of Jynx's, so it works whatever loaders its supertypes have. Each
 * instance has a {@link BiFunction}, which its overrides pass their number and their arguments.
 */
@SuppressWarnings("NullAway") // ASM takes null for what is absent, and does not declare that.
final class SubclassWriter {
  static final String HALF = "jynx$half";
  static final String LOOKUP = "jynx$lookup";

  private static final String FUNCTION = BiFunction.class.descriptorString();

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  private final String self;
  private final String superclass;

  private SubclassWriter(String name, Class<?> superclass) {
    self = "jynx/python/" + name.replaceAll("[.;\\[/]", "_");
    this.superclass = nameOf(superclass);
  }

  static byte[] write(
      String name,
      Class<?> superclass,
      List<Class<?>> interfaces,
      List<Constructor<?>> constructors,
      List<Method> overrides) {
    SubclassWriter out = new SubclassWriter(name, superclass);
    String[] names = interfaces.stream().map(SubclassWriter::nameOf).toArray(String[]::new);
    out.writer.visit(
        Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, out.self, null, out.superclass, names);
    out.writer.visitField(Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC, HALF, FUNCTION, null, null);
    out.writeLookup();
    constructors.forEach(out::writeConstructor);
    for (int number = 0; number < overrides.size(); number++) {
      out.writeOverride(overrides.get(number), number);
    }
    return out.writer.toByteArray();
  }

  private static String nameOf(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  private static int opcode(Class<?> type, int forInt) {
    return dev.jynx.internal.asm.Type.getType(type).getOpcode(forInt);
  }

  private static int sizeOf(Class<?> type) {
    return type == long.class || type == double.class ? 2 : 1;
  }

  private static void call(
      MethodVisitor code, int opcode, Class<?> owner, String name, MethodType type) {
    code.visitMethodInsn(
        opcode, nameOf(owner), name, type.toMethodDescriptorString(), owner.isInterface());
  }

  private static void end(MethodVisitor code, Class<?> result) {
    code.visitInsn(opcode(result, Opcodes.IRETURN));
    code.visitMaxs(0, 0);
  }

  /** It gives Jynx the subclass's right to protected members and to {@code super}. */
  private void writeLookup() {
    MethodType type = MethodType.methodType(MethodHandles.Lookup.class);
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    MethodVisitor code =
        writer.visitMethod(access, LOOKUP, type.toMethodDescriptorString(), null, null);
    call(code, Opcodes.INVOKESTATIC, MethodHandles.class, "lookup", type);
    end(code, MethodHandles.Lookup.class);
  }

  /** The field is set first, because the superclass's constructor may call an override. */
  private void writeConstructor(Constructor<?> inherited) {
    MethodType type = MethodType.methodType(void.class, inherited.getParameterTypes());
    String own = type.insertParameterTypes(0, BiFunction.class).toMethodDescriptorString();
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PRIVATE, "<init>", own, null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitVarInsn(Opcodes.ALOAD, 1);
    code.visitFieldInsn(Opcodes.PUTFIELD, self, HALF, FUNCTION);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    int local = 2;
    for (Class<?> parameter : type.parameterList()) {
      code.visitVarInsn(opcode(parameter, Opcodes.ILOAD), local);
      local += sizeOf(parameter);
    }
    code.visitMethodInsn(
        Opcodes.INVOKESPECIAL, superclass, "<init>", type.toMethodDescriptorString(), false);
    end(code, void.class);
  }

  private void writeOverride(Method method, int number) {
    MethodType type = Access.typeOf(method);
    int access = method.getModifiers() & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED);
    MethodVisitor code =
        writer.visitMethod(access, method.getName(), type.toMethodDescriptorString(), null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(Opcodes.GETFIELD, self, HALF, FUNCTION);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitLdcInsn(1 + type.parameterCount());
    code.visitTypeInsn(Opcodes.ANEWARRAY, nameOf(Object.class));
    store(code, 0, int.class, () -> code.visitLdcInsn(number));
    int next = 1;
    for (int i = 0; i < type.parameterCount(); i++) {
      Class<?> parameter = type.parameterType(i);
      int local = next;
      store(
          code, 1 + i, parameter, () -> code.visitVarInsn(opcode(parameter, Opcodes.ILOAD), local));
      next += sizeOf(parameter);
    }
    call(code, Opcodes.INVOKEINTERFACE, BiFunction.class, "apply", MethodType.genericMethodType(2));
    Class<?> result = type.returnType();
    if (result != void.class) {
      code.visitTypeInsn(Opcodes.CHECKCAST, nameOf(Types.boxed(result)));
    }
    if (result != void.class && result.isPrimitive()) {
      MethodType unboxing = MethodType.methodType(result);
      call(code, Opcodes.INVOKEVIRTUAL, Types.boxed(result), result.getName() + "Value", unboxing);
    }
    end(code, result);
  }

  /** Puts what {@code load} pushes into the array on the stack, and leaves the array there. */
  private static void store(MethodVisitor code, int index, Class<?> type, Runnable load) {
    code.visitInsn(Opcodes.DUP);
    code.visitLdcInsn(index);
    load.run();
    if (type.isPrimitive()) {
      Class<?> box = Types.boxed(type);
      call(code, Opcodes.INVOKESTATIC, box, "valueOf", MethodType.methodType(box, type));
    }
    code.visitInsn(Opcodes.AASTORE);
  }
}
