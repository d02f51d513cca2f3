package dev.jynx.internal.upcall;

import dev.jynx.Py;
import dev.jynx.PyTuple;
import dev.jynx.internal.Raise;
import dev.jynx.internal.convert.Results;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.refs.Uncounted;
import dev.jynx.internal.wire.Frame;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Numbers what Python can call in one class. A call names the table's slot and one number. */
public class MemberTable implements Uncounted {
  /** Something that Python calls. */
  public interface Callee {
    /** Writes one value as the result. */
    void call(@Nullable Object[] operands, Reply reply) throws Throwable;

    /** The compiled call for these operands, if there is one. */
    default @Nullable DirectCall direct(Interpreter interpreter, long kinds, Frame frame, int start)
        throws ReflectiveOperationException {
      return null;
    }

    /** The names of the receiver and the parameters, if there is one fixed list of them. */
    default @Nullable PyTuple parameters() {
      return null;
    }

    default String signatures() {
      return "";
    }
  }

  private final List<Callee> callees = new ArrayList<>();
  private final List<Object> rows = new ArrayList<>();

  /** Python only calls a number after it has been told it, so the list no longer changes. */
  final Callee callee(int number) {
    return callees.get(number);
  }

  public final int add(Callee callee) {
    callees.add(callee);
    return callees.size() - 1;
  }

  static Callee constant(Object value) {
    return new Constant(value);
  }

  static Callee refusing(String pythonType, String message) {
    return new Refusal(pythonType, message);
  }

  private record Constant(Object value) implements Callee {
    @Override
    public void call(@Nullable Object[] operands, Reply reply) {
      Results.write(reply, value);
    }
  }

  private record Refusal(String pythonType, String message) implements Callee {
    @Override
    public void call(@Nullable Object[] operands, Reply reply) {
      throw new Raise(pythonType, message);
    }
  }

  /** The name, kind and numbers of each member, as {@code jynx._java_classes} reads them. */
  final PyTuple rows() {
    return Py.tuple(rows.toArray());
  }

  final void addRow(Object... row) {
    rows.add(Py.tuple(row));
  }

  final void addMethods(Class<?> owner, List<Invocable> methods) {
    Map<String, List<Invocable>> byName = new TreeMap<>();
    for (Invocable method : methods) {
      String name = method.reached.member().getName();
      byName.putIfAbsent(name, new ArrayList<>());
      Objects.requireNonNull(byName.get(name)).add(method);
    }
    for (Map.Entry<String, List<Invocable>> each : byName.entrySet()) {
      addOverloads(owner, each.getKey(), each.getValue());
    }
  }

  private void addOverloads(Class<?> owner, String name, List<Invocable> all) {
    String shown = owner.getTypeName() + "." + name;
    List<Invocable> statics = new ArrayList<>();
    for (Invocable method : all) {
      if (!method.takesReceiver) {
        statics.add(method);
      }
    }
    if (statics.isEmpty()) {
      addRow(name, "method", add(new Overloads(shown, all, owner)));
    } else if (statics.size() == all.size()) {
      addRow(name, "static", add(new Overloads(shown, all, null)));
    } else {
      int throughClass = add(new Overloads(shown, statics, null));
      addRow(name, "both", throughClass, add(new Overloads(shown, all, owner)));
    }
  }

  final void addField(Class<?> owner, Access.Reached field, Invocable.@Nullable Finder finder) {
    String name = field.member().getName();
    String shown = owner.getTypeName() + "." + name;
    int modifiers = field.member().getModifiers();
    Class<?> receiver = Modifier.isStatic(modifiers) ? null : owner;
    Callee getter = new Overloads(shown, List.of(new Invocable(field, false, finder)), receiver);
    Callee setter =
        Modifier.isFinal(modifiers)
            ? refusing("AttributeError", shown + " is final")
            : new Overloads(shown, List.of(new Invocable(field, true, finder)), receiver);
    addRow(name, receiver == null ? "static field" : "field", add(getter), add(setter));
  }
}
