package dev.jynx;

import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Tells the core which parts of a Python value a Java type is made from, so that all of them come
 * in one crossing. {@link Assembly} then puts them together.
 */
final class Plan {
  /** A record such as {@code Nest<T>(Nest<List<T>> next)} has no end of types. */
  private static final int MAX_NODES = 500;

  private static final PerClass<AtomicReference<@Nullable Plan>> FOR_CLASS =
      new PerClass<>(type -> new AtomicReference<>());

  /** One type. An optional is read as its content is. */
  static final class Node {
    final Type type;
    final Class<?> raw;
    final List<Node> parts = new ArrayList<>(2);
    int step = Step.VALUE;

    /** What it holds, if it is an optional. */
    @Nullable Node content;

    private final int number;

    private Node(Type type, int number) {
      this.type = type;
      this.number = number;
      raw = Types.erase(type);
    }

    private Node read() {
      return content == null ? this : content.read();
    }
  }

  private final Map<Type, Node> known = new HashMap<>();
  private final List<Node> nodes = new ArrayList<>();
  private final int converters = Converter.count();
  private final Node root;

  private Plan(Type type) {
    root = node(type);
  }

  static Plan of(Type type) {
    if (!(type instanceof Class<?> plain && (plain.isRecord() || plain.isEnum()))) {
      return new Plan(type);
    }
    AtomicReference<@Nullable Plan> cache = FOR_CLASS.get(plain);
    Plan plan = cache.get();
    if (plan == null || plan.converters != Converter.count()) {
      plan = new Plan(type);
      cache.set(plan);
    }
    return plan;
  }

  private Node node(Type given) {
    Type type = Types.bound(given);
    Node node = known.get(type);
    if (node != null) {
      return node;
    } else if (known.size() == MAX_NODES) {
      throw new ConversionException("A type is made of over " + MAX_NODES + " others.");
    }
    node = new Node(type, nodes.size());
    known.put(type, node);
    Type content = Optionals.contentType(type, node.raw);
    if (content != null) {
      node.content = node(content);
    } else {
      nodes.add(node);
      if (Converter.to(node.raw) == null) {
        expand(node);
      }
    }
    return node;
  }

  private void expand(Node node) {
    Class<?> raw = node.raw;
    if (raw.isEnum()) {
      node.step = Step.NAME;
    } else if (raw.isRecord()) {
      node.step = Step.FIELDS;
      for (RecordClass.Component component : RecordClass.of(raw).components) {
        node.parts.add(node(Generics.within(node.type, component.type())));
      }
    } else if (raw.isArray()) {
      node.step = holdsPrimitives(raw) ? Step.NUMBERS : Step.ITEMS;
      node.parts.add(node(Types.componentOf(node.type)));
    } else if (Containers.constrainsItems(node.type) && Containers.isMap(raw)) {
      node.step = Step.PAIRS;
      node.parts.add(node(Types.argumentOf(node.type, Map.class, 0)));
      node.parts.add(node(Types.argumentOf(node.type, Map.class, 1)));
    } else if (Containers.constrainsItems(node.type) && Containers.isCollection(raw)) {
      node.step = Step.ITEMS;
      node.parts.add(node(Types.argumentOf(node.type, Iterable.class, 0)));
    }
  }

  private static boolean holdsPrimitives(Class<?> type) {
    return type.isArray() ? holdsPrimitives(type.getComponentType()) : type.isPrimitive();
  }

  /** Whether it has a record or an enum. Other data is as well read in batches. */
  boolean hasNames() {
    for (Node node : nodes) {
      if (node.step == Step.FIELDS || node.step == Step.NAME) {
        return true;
      }
    }
    return false;
  }

  /** Gives {@link TypeCodec#NO_MATCH} for an object of quite another kind. */
  Object convert(PyObject source) {
    Assembly assembly;
    try (Request request = Request.in(source.namespace)) {
      assembly = run(request.add(source), Op.READ_PARTS);
    }
    return assembly.whole(root);
  }

  /** Calls the function with each input, and converts each result. */
  List<@Nullable Object> callEach(PyObject function, Iterable<?> inputs) {
    PyObject all = inputs instanceof PyObject python ? python : tupleOf(inputs);
    Assembly assembly;
    try (Request request = Request.in(function.namespace)) {
      assembly = run(request.add(function).add(all), Op.CALL_EACH);
    }
    return assembly.results(root, function.namespace);
  }

  private static PyTuple tupleOf(Iterable<?> inputs) {
    List<@Nullable Object> items = new ArrayList<>();
    inputs.forEach(items::add);
    return new PyTuple(Namespace.NONE, items.toArray());
  }

  private Assembly run(Request request, int op) {
    for (Node node : nodes) {
      write(request.add(node.step), node);
    }
    Assembly assembly = new Assembly(request.send(op, Want.VALUE));
    request.finish();
    return assembly;
  }

  /** Writes a count, and that many operands. */
  private static void write(Request request, Node node) {
    if (node.step == Step.VALUE) {
      request.add(1).add(Conversions.wantFor(node.type));
      return;
    }
    boolean isRecord = node.step == Step.FIELDS;
    request.add((isRecord ? 3 : 1) * node.parts.size());
    for (int i = 0; i < node.parts.size(); i++) {
      if (isRecord) {
        PythonNames names = RecordClass.of(node.raw).components.get(i).names();
        request.addName(names.first()).addName(names.second());
      }
      request.add(node.parts.get(i).read().number);
    }
  }
}
