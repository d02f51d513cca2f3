package dev.jynx.internal.convert;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Components;
import dev.jynx.internal.reflect.PythonNames;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Step;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the core which parts of a Python value a {@link Target} is made from, so that all of them
 * come in one crossing. {@link Assembler} then puts them together.
 */
public final class Plan {
  /** A record such as {@code Nest<T>(Nest<List<T>> next)} has no end of types. */
  private static final int MAX_NODES = 500;

  private record Node(Target target, int step, List<Integer> parts) {}

  private final Map<Type, Integer> numbers = new HashMap<>();
  private final List<Node> nodes = new ArrayList<>();
  private final int converters = Converter.changes();
  private final Target root;
  private final boolean hasNames;

  Plan(Target root) {
    this.root = root;
    number(root);
    hasNames = nodes.stream().anyMatch(node -> node.step == Step.FIELDS || node.step == Step.NAME);
  }

  /** An optional is read as its content is. */
  private int number(Target target) {
    Integer known = numbers.get(target.type);
    if (known != null) {
      return known;
    } else if (target instanceof OptionalTarget optional) {
      return number(optional.content);
    }
    int number = nodes.size();
    // A bean may lead to all of a domain's classes. Those past the limit have plans of their own.
    boolean isFull = number >= MAX_NODES;
    if (isFull && target.raw.isRecord() && target.type != target.raw) {
      throw new ConversionException("A type is made of over " + MAX_NODES + " others.");
    }
    int step = !isFull && Converter.to(target.raw) == null ? target.step() : Step.VALUE;
    Node node = new Node(target, step, new ArrayList<>());
    numbers.put(target.type, number);
    nodes.add(node);
    for (Target part : step == Step.VALUE ? List.<Target>of() : target.parts()) {
      node.parts.add(number(part));
    }
    return number;
  }

  /** False once a converter has come or gone. */
  boolean isCurrent() {
    return converters == Converter.changes();
  }

  /** Whether it has a record or an enum. Other data is as well read in batches. */
  boolean hasNames() {
    return hasNames;
  }

  /** Gives {@link TypeCodec#NO_MATCH} for an object of quite another kind. */
  Object convert(PyObject source) {
    Assembler assembler;
    try (Request request = Request.in(Namespace.of(source))) {
      assembler = run(request.add(source), Op.READ_PARTS);
    }
    return assembler.whole(root);
  }

  /** Calls the function with each input, and converts each result. */
  public List<@Nullable Object> callEach(PyObject function, Iterable<?> inputs) {
    PyObject all = inputs instanceof PyObject python ? python : tupleOf(inputs);
    Assembler assembler;
    try (Request request = Request.in(Namespace.of(function))) {
      assembler = run(request.add(function).add(all), Op.CALL_EACH);
    }
    return assembler.results(root, Namespace.of(function));
  }

  private static PyTuple tupleOf(Iterable<?> inputs) {
    List<@Nullable Object> items = new ArrayList<>();
    inputs.forEach(items::add);
    return Py.tuple(items.toArray());
  }

  private Assembler run(Request request, int op) {
    for (Node node : nodes) {
      write(request.add(node.step), node);
    }
    Assembler assembler = new Assembler(request.send(op, Want.VALUE));
    request.finish();
    return assembler;
  }

  /** Writes a count, and that many operands. */
  private static void write(Request request, Node node) {
    if (node.step == Step.VALUE) {
      request.add(1).add(node.target.want());
      return;
    }
    boolean isRecord = node.step == Step.FIELDS;
    request.add((isRecord ? 4 : 1) * node.parts.size());
    for (int i = 0; i < node.parts.size(); i++) {
      if (isRecord) {
        PythonNames names = Components.of(node.target.raw).given.get(i).names();
        request.addName(names.first()).addName(names.second());
        request.add(node.target.parts().get(i).raw.isPrimitive() ? 0 : 1);
      }
      request.add((int) node.parts.get(i));
    }
  }
}
