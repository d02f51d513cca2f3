package dev.jynx.spi;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.Py;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Dialects;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Language;
import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.crossing.MirrorCodec;
import dev.jynx.internal.crossing.MirroredFields;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.embed.InProcess;
import dev.jynx.internal.extend.DialectMirror;
import dev.jynx.internal.extend.TaggedValue;
import dev.jynx.internal.types.ClassKeys;
import dev.jynx.internal.upcall.MemberTable;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Offsets;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Another JVM language's classes for the registry's entries. A module such as {@code jynx-jython}
 * extends this class. Applications have no need of it.
 *
 * <p>A dialect converts nothing itself. It says which entry's value each of its objects stands for,
 * and what it shows for each entry's values. They cross on the same frame as Java's, and its
 * collections are mirrored and written back in the same way.
 */
public abstract class Dialect {
  private final Hooks hooks;

  /** Takes the class that all of the language's objects are instances of. */
  @SuppressWarnings("this-escape") // The hooks only keep it.
  protected Dialect(Class<?> root) {
    hooks = new Hooks(root);
  }

  /** Has the language's objects cross through this dialect from now on. It starts nothing. */
  public final void install() {
    Dialects.add(hooks);
  }

  /**
   * Returns what one of the language's objects stands for: any value that Java may hand to Python,
   * or what {@link #mirror}, {@link #instance}, {@link #fields} or {@link #stubsOf} gives. Its
   * parts may be the language's objects again.
   */
  protected abstract @Nullable Object standIn(Object object);

  /**
   * Returns what {@link #standIn} would for a plain number of the language, and null for anything
   * else. A collection of these crosses in bulk.
   */
  protected abstract @Nullable Number numberFor(@Nullable Object object);

  /**
   * Returns the language's object for a value from Python.
   *
   * @param entry its {@link TmeIndex}, which for any Java object is {@code TME_INDEX_JAVA_OBJECT}
   * @param isSubclass whether its type derives from the entry's
   * @param value the Java object; what {@link PyObject#toJava} gives for {@code None}, a bool, an
   *     int, a float, a str or bytes; an {@code Object[]} of the presented items for a tuple; and
   *     otherwise a {@link PyObject}
   */
  protected abstract Object present(int entry, boolean isSubclass, @Nullable Object value);

  /** Returns a mirrored collection as a {@code List}, {@code Map} or {@code Set} of its objects. */
  protected abstract Object view(Object collection);

  /** Returns an empty list, dict or set, for one that Python has put into a mirror. */
  protected abstract Object create(int entry);

  /** Answers a call of the {@link #server}. The last arguments belong to the keywords. */
  protected abstract @Nullable Object serve(
      Object receiver, String operation, Object[] arguments, String[] keywords);

  /** Stands for a collection that Python gets as its own list, dict or set, as the entry says. */
  public final Object mirror(int entry, Object collection) {
    MirrorCodec codec = hooks.mirrorCodec(entry);
    return new Marker() {
      @Override
      public void writeTo(Encoder out) {
        codec.write(out, collection);
      }
    };
  }

  /**
   * As {@link #mirror(int, Object)}, for an instance of a subclass.
   *
   * @param call a Python function that makes an empty one, and its arguments
   */
  public final Object mirror(int entry, Object collection, @Nullable Object... call) {
    MirrorCodec codec = hooks.mirrorCodec(entry);
    return new Marker() {
      @Override
      public void writeTo(Encoder out) {
        out.putTag(entry, Form.SUBCLASS_PEER);
        out.writeItems(call);
        codec.write(out, collection);
      }
    };
  }

  /**
   * Stands for an immutable value of the entry, or of a subclass.
   *
   * @param call a Python function that makes it, and its arguments
   */
  public final Object instance(int entry, @Nullable Object... call) {
    return new Marker.Instance(entry, call);
  }

  /** Stands for a method, a classmethod, a staticmethod or a property with these fields. */
  public final Object fields(int entry, @Nullable Object... values) {
    return new Marker.Fields(entry, values);
  }

  /**
   * Returns a function that gives a stand-in for an object that stays in the JVM. Python holds it
   * through a stub of this class, which must derive from {@code jynx.JavaObject}.
   */
  public final UnaryOperator<Object> stubsOf(PyObject stubClass) {
    int number = ClassKeys.unused();
    PyObject kept =
        Namespace.of(stubClass)
            .call("jynx._native", "remember_type", Py.wrap(new MemberTable()), number, stubClass);
    return object ->
        new Marker() {
          @Override
          public void writeTo(Encoder out) {
            // The core's table of classes is weak, so this function is what keeps the class.
            API.requireOpen(kept);
            out.putTagged(TmeIndex.TME_INDEX_JAVA_OBJECT, Form.CONTENT, number);
            out.send(object);
          }
        };
  }

  /**
   * Returns the function through which Python reaches {@link #serve}. It takes a stub, the
   * operation, a tuple of arguments, and then the names of any keywords.
   */
  public final PyObject server() {
    MemberTable table = new MemberTable();
    int number = table.add((operands, reply) -> reply.write(answer(operands)));
    return InProcess.COMMON.call(
        "jynx._native", "JavaMethod", Py.wrap(table), number, hooks.root.getName());
  }

  private @Nullable Object answer(@Nullable Object[] operands) {
    String[] keywords = new String[operands.length - 3];
    System.arraycopy(operands, 3, keywords, 0, keywords.length);
    return serve(
        Objects.requireNonNull(operands[0]),
        (String) Objects.requireNonNull(operands[1]),
        TaggedValue.presentItems(hooks, (PyTuple) Objects.requireNonNull(operands[2])),
        keywords);
  }

  /** Returns what {@link #serve} throws to raise this exception in Python. */
  public final RuntimeException raise(PyObject exception) {
    return API.exception(exception, "BaseException", "", null);
  }

  /** As {@link PyObject#call}, and presents the result. */
  public final Object call(PyObject callable, @Nullable Object... arguments) {
    TaggedValue result;
    try (Request request = Request.in(Namespace.of(callable))) {
      result = TaggedValue.of(request.add(callable).addArguments(arguments), Op.CALL);
    }
    return result.presentIn(hooks);
  }

  /** As {@link PyObject#getAttr}, and presents the result. */
  public final Object getAttr(PyObject object, String name) {
    TaggedValue result;
    try (Request request = Request.in(Namespace.of(object))) {
      result = TaggedValue.of(request.add(object).addName(name), Op.GET_ATTR);
    }
    return result.presentIn(hooks);
  }

  /**
   * As {@link #getAttr}, but gives null if the attribute is that earlier object, or a method that
   * binds the same function to the same receiver. That saves a new handle.
   */
  public final @Nullable Object getAttrUnless(PyObject object, String name, PyObject earlier) {
    TaggedValue result;
    try (Request request = Request.in(Namespace.of(object))) {
      Decoder reply =
          request.add(object).addName(name).add(earlier).send(Op.GET_ATTR_AGAIN, Want.OBJECT);
      if (request.isAbsent()) {
        return null;
      }
      result = TaggedValue.read(reply, reply.getTag());
    }
    return result.presentIn(hooks);
  }

  /** As {@link PyObject#getItem}, and presents the result. */
  public final Object getItem(PyObject sequence, int index) {
    TaggedValue result;
    try (Request request = Request.in(Namespace.of(sequence))) {
      result = TaggedValue.of(request.add(sequence).add(index), Op.GET_ITEM);
    }
    return result.presentIn(hooks);
  }

  /**
   * Returns a reader of the field in which CPython keeps a list's length. It does not take the GIL,
   * so it may see a step of another thread's operation, such as the 0 during a sort.
   */
  public final LongSupplier lengthFieldOf(PyList list) {
    MirroredFields fields = API.fieldsOf(list);
    return () -> fields.read(Offsets.LIST_LENGTH);
  }

  /** Lets Jynx call the protected methods. */
  private final class Hooks implements Language {
    private final Class<?> root;
    private final MirrorCodec lists = new DialectMirror(this, TmeIndex.TME_INDEX_LIST);
    private final MirrorCodec dicts = new DialectMirror(this, TmeIndex.TME_INDEX_DICT);
    private final MirrorCodec sets = new DialectMirror(this, TmeIndex.TME_INDEX_SET);

    Hooks(Class<?> root) {
      this.root = root;
    }

    @Override
    public Class<?> root() {
      return root;
    }

    @Override
    public @Nullable Object standIn(Object object) {
      return Dialect.this.standIn(object);
    }

    @Override
    public @Nullable Number numberFor(@Nullable Object object) {
      return Dialect.this.numberFor(object);
    }

    @Override
    public Object present(int entry, boolean isSubclass, @Nullable Object value) {
      return Dialect.this.present(entry, isSubclass, value);
    }

    @Override
    public Object view(Object collection) {
      return Dialect.this.view(collection);
    }

    @Override
    public Object create(int entry) {
      return Dialect.this.create(entry);
    }

    @Override
    public MirrorCodec mirrorCodec(int entry) {
      return switch (entry) {
        case TmeIndex.TME_INDEX_LIST -> lists;
        case TmeIndex.TME_INDEX_DICT -> dicts;
        case TmeIndex.TME_INDEX_SET -> sets;
        default -> throw new IllegalArgumentException("The entry " + entry + " has no mirrors.");
      };
    }
  }
}
