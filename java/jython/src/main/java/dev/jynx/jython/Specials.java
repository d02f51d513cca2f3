package dev.jynx.jython;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyList;
import org.python.core.PyMethod;
import org.python.core.PyObject;
import org.python.core.PyType;
import org.python.core.PyUnicode;

/** Python 2's special methods, as operations on the object that a peer stands for. */
final class Specials {
  static final List<String> ARITHMETIC =
      List.of("add sub mul truediv floordiv mod pow lshift rshift and or xor".split(" "));

  /** CPython's {@code object} has these, or makes do without them. */
  private static final String ALWAYS = "";

  /** The attributes that Python 2 code looks for under names that Python 3 has dropped. */
  private static final Set<String> OLD_NAMES =
      Set.of("next", "__nonzero__", "__unicode__", "__long__", "__div__", "__rdiv__", "__idiv__");

  private static final Helper LEAVE = Helper.own("peers", "leave");

  /** By the name of the method that CPython's class must have. */
  private static final Map<String, Map<String, Special>> BY_NEED = new HashMap<>();

  static {
    addObjectProtocol();
    addContainers();
    addNumbers();
    addOperators();
  }

  private Specials() {}

  /** Puts in the methods for a class that has this one of CPython's. */
  static void addTo(PyObject members, String cpythonName) {
    BY_NEED.getOrDefault(cpythonName, Map.of()).forEach(members::__setitem__);
  }

  static void addCommonTo(PyObject members) {
    addTo(members, ALWAYS);
  }

  static PyObject attribute(PyObject peer, dev.jynx.PyObject target, String name) {
    if (name.equals("__class__")) {
      return peer.getType();
    }
    try {
      PyObject found = read(peer, target, name);
      // Its third argument would be Jython's traceback, which CPython cannot use.
      return name.equals("__exit__") && !(peer instanceof PyType || found instanceof PyMethod)
          ? new Special((arguments, keywords) -> LEAVE.call(target, arguments[1]))
          : found;
    } catch (PyException failure) {
      boolean isOldName = OLD_NAMES.contains(name) && failure.match(Py.AttributeError);
      PyObject own = isOldName ? peer.getType().lookup(name) : null;
      if (own == null) {
        throw failure;
      }
      return own.__get__(peer, peer.getType());
    }
  }

  private static PyObject read(PyObject peer, dev.jynx.PyObject target, String name) {
    if (Members.mayBeMethod(name)) {
      return Members.read(target, name);
    }
    return peer instanceof ObjectPeer own
        ? own.read(name)
        : JythonDialect.INSTANCE.getAttrAsJython(target, name);
  }

  private static dev.jynx.PyObject targetOf(PyObject peer) {
    Classes.requireMadeByCPython(peer);
    return Objects.requireNonNull(Originals.find(peer));
  }

  private static void addObjectProtocol() {
    add(
        ALWAYS,
        "__getattribute__",
        all -> attribute(all[0], targetOf(all[0]), all[1].asString().intern()));
    for (String name : List.of("setattr", "delattr")) {
      forward(ALWAYS, "__" + name + "__", Helper.builtin(name));
    }
    forward(ALWAYS, "__str__", Helper.builtin("str"), Text::utf8IfUnicode);
    forward(ALWAYS, "__repr__", Helper.builtin("repr"), Text::utf8IfUnicode);
    forward(ALWAYS, "__unicode__", Helper.own("peers", "text"), PyObject::__unicode__);
    forward(ALWAYS, "__nonzero__", Helper.operator("truth"));
    forward(ALWAYS, "__dir__", Helper.builtin("dir"), names -> new PyList(Py.iter(names, "")));
    forward(ALWAYS, "__hash__", Helper.own("peers", "hash_key"), PyObject::__hash__);
    Helper format = Helper.builtin("format");
    add(
        ALWAYS,
        "__format__",
        all -> {
          PyObject text = format.call(all[0], all[1]);
          return all[1] instanceof PyUnicode ? text.__unicode__() : Text.utf8IfUnicode(text);
        });
    Helper bind = Helper.own("peers", "bind");
    add("__get__", "__get__", all -> bind.call(all[0], StandIns.live(all[1]), all[2]));
    Helper assign = Helper.own("peers", "assign");
    add("__set__", "__set__", all -> assign.call(all[0], StandIns.live(all[1]), all[2]));
    BY_NEED.put("__call__", Map.of("__call__", new Special(Specials::call)));
  }

  static PyObject call(PyObject[] all, String[] keywords) {
    return JythonDialect.INSTANCE.callAsJython(
        targetOf(all[0]), Arrays.copyOfRange(all, 1, all.length), keywords);
  }

  private static void addContainers() {
    for (String name : List.of("getitem", "setitem", "delitem", "contains")) {
      forward("__" + name + "__", "__" + name + "__", Helper.operator(name));
    }
    forward("__len__", "__len__", Helper.builtin("len"));
    forward("__iter__", "__iter__", Helper.builtin("iter"));
    forward("__next__", "next", Helper.builtin("next"));
  }

  private static void addNumbers() {
    for (String need : List.of("__int__", "__index__")) {
      forward(need, "__int__", Helper.builtin("int"));
      forward(need, "__long__", Helper.builtin("int"), PyObject::__long__);
    }
    forward("__float__", "__float__", Helper.builtin("float"));
    forward("__index__", "__float__", Helper.builtin("float"));
    forward("__complex__", "__complex__", Helper.builtin("complex"));
    forward("__index__", "__index__", Helper.operator("index"));
    forward("__index__", "__hex__", Helper.builtin("hex"));
    forward("__index__", "__oct__", Helper.operator("index"), PyObject::__oct__);
    for (String name : List.of("neg", "pos", "abs", "invert")) {
      forward("__" + name + "__", "__" + name + "__", Helper.operator(name));
    }
  }

  /** Each runs CPython's whole operator, so that its rules for mixed operands hold. */
  private static void addOperators() {
    for (String name : List.of("eq", "ne", "lt", "le", "gt", "ge")) {
      forward(ALWAYS, "__" + name + "__", Helper.operator(name));
    }
    for (String name : ARITHMETIC) {
      Helper plain =
          name.equals("pow") ? Helper.builtin(name) : Helper.operator("__" + name + "__");
      Helper inPlace = Helper.operator("__i" + name + "__");
      for (String own : name.equals("truediv") ? List.of(name, "div") : List.of(name)) {
        addBinary(name, own, plain);
        forward("__i" + name + "__", "__i" + own + "__", inPlace);
      }
    }
    addBinary("divmod", "divmod", Helper.builtin("divmod"));
  }

  private static void addBinary(String cpythons, String own, Helper operator) {
    forward("__" + cpythons + "__", "__" + own + "__", operator);
    add("__r" + cpythons + "__", "__r" + own + "__", all -> operator.call(all[1], all[0]));
  }

  private static void forward(String need, String name, Helper operation) {
    forward(need, name, operation, UnaryOperator.identity());
  }

  private static void forward(
      String need, String name, Helper operation, UnaryOperator<PyObject> finish) {
    add(
        need,
        name,
        all -> finish.apply(operation.call(Arrays.copyOf(all, all.length, Object[].class))));
  }

  private static void add(String need, String name, Function<PyObject[], PyObject> body) {
    BY_NEED
        .computeIfAbsent(need, unused -> new HashMap<>())
        .put(name.intern(), new Special((all, keywords) -> body.apply(all)));
  }
}
