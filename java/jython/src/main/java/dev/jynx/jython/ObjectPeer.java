package dev.jynx.jython;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PyObjectDerived;
import org.python.core.PyType;

/**
 * The peer of any object that Jython has no class for.
 *
 * <p>Its class has the special methods. Finding that class costs a crossing, so it waits until
 * Jython asks, and calls, attributes and items do without it.
 */
@SuppressWarnings("serial")
class ObjectPeer extends PyObjectDerived implements Peer {
  private static final Helper GET_ITEM = Helper.operator("getitem");
  private static final Helper SET_ITEM = Helper.operator("setitem");
  private static final Helper IS_INDEX = Helper.own("peers", "is_index");
  private static final Helper LOAD_INSIDE = Helper.own("modules", "load_inside");

  private final dev.jynx.PyObject target;
  private volatile boolean knowsClass;

  /** Null until an attribute has been read. Many peers have only one read, and need none. */
  private @Nullable RecentAttributes recent;

  ObjectPeer(dev.jynx.PyObject target) {
    super(Classes.ANY_OBJECT);
    this.target = target;
  }

  @Override
  public dev.jynx.PyObject target() {
    return target;
  }

  @Override
  public PyType getType() {
    if (!knowsClass) {
      objtype = Classes.of(target, PyObject.TYPE);
      knowsClass = true;
    }
    return objtype;
  }

  @Override
  public PyObject fastGetClass() {
    return getType();
  }

  @Override
  public PyObject __call__(PyObject[] arguments, String[] keywords) {
    return JythonDialect.INSTANCE.callAsJython(target, arguments, keywords);
  }

  @Override
  public PyObject __findattr_ex__(String name) {
    return Specials.attribute(this, target, name);
  }

  @Override
  public PyObject fastGetDict() {
    return new PlainAttributes(target);
  }

  PyObject read(String name) {
    RecentAttributes known = recent;
    if (known != null) {
      return known.read(target, name);
    }
    recent = new RecentAttributes();
    return JythonDialect.INSTANCE.getAttrAsJython(target, name);
  }

  /** False once it knows its class, because an object can be given another. */
  boolean isAsGoodAsNew() {
    return !knowsClass;
  }

  @Override
  public PyObject __getitem__(PyObject key) {
    return GET_ITEM.call(target, key);
  }

  @Override
  public void __setitem__(PyObject key, PyObject value) {
    SET_ITEM.call(target, key, value);
  }

  @Override
  public boolean isIndex() {
    return IS_INDEX.call(target).__nonzero__();
  }

  @Override
  public boolean implementsDescrGet() {
    return getType().lookup("__get__") != null;
  }

  @Override
  public boolean implementsDescrSet() {
    return getType().lookup("__set__") != null;
  }

  @Override
  public boolean isDataDescr() {
    return implementsDescrSet();
  }

  /** Jython indexes the keys of what follows {@code **}. */
  @Override
  public PyObject invoke(String name) {
    return name.equals("keys") ? new PyList(LiveMap.itemsFrom(target, name)) : super.invoke(name);
  }

  @Override
  protected @Nullable PyObject impAttr(String name) {
    PyObject module = LOAD_INSIDE.call(target, name);
    return module == Py.None ? null : module;
  }

  /** For a parameter of a Java method. It is exact, as {@link dev.jynx.PyObject#as} is. */
  @Override
  public Object __tojava__(@SuppressWarnings("rawtypes") Class requested) {
    Class<?> type = requested;
    if (type.isInstance(this)) {
      return this;
    }
    // Jython's `list + x` takes whatever converts to a List, and reading an iterator uses it up.
    if (Iterable.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)
        || PyObject.class.isAssignableFrom(type)
        || (type.isArray() && getType().lookup("__len__") == null)) {
      return Py.NoConversion;
    }
    try {
      return Objects.requireNonNullElse(target.as(type), Py.NoConversion);
    } catch (dev.jynx.ConversionException | dev.jynx.PyException inexact) {
      return Py.NoConversion;
    }
  }

  @Override
  public PyObject _is(PyObject other) {
    return isSameAs(other);
  }

  @Override
  public PyObject _isnot(PyObject other) {
    return isSameAs(other).__not__();
  }

  @Override
  @SuppressWarnings("EqualsHashCode") // The class's __hash__ gives that.
  public boolean equals(@Nullable Object other) {
    return isEqualTo(other);
  }
}
