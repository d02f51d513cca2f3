package dev.jynx.jython;

import java.nio.charset.StandardCharsets;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.core.PyString;
import org.python.core.PyStringDerived;
import org.python.core.PyStringMap;
import org.python.core.PyType;
import org.python.core.PyUnicode;

/** {@code cpython.bytes}: a {@code str} that CPython gets as {@code bytes}, and gives for them. */
@SuppressWarnings("serial")
final class Bytes extends PyStringDerived {
  static final PyType CLASS = define();

  private Bytes(String content) {
    super(CLASS, content);
  }

  Bytes(byte[] content) {
    this(new String(content, StandardCharsets.ISO_8859_1));
  }

  private static PyType define() {
    PyStringMap members = Classes.members(CPythonModule.NAME);
    members.__setitem__("__new__", new Special(Bytes::construct));
    return Classes.define(PyType.TYPE, "bytes", members, PyString.TYPE);
  }

  private static PyObject construct(PyObject[] arguments, String[] keywords) {
    PyObject content = arguments.length == 1 ? Py.EmptyString : arguments[1];
    if (arguments.length > 2 || keywords.length > 0 || content instanceof PyUnicode) {
      throw Py.TypeError("cpython.bytes takes one str or bytearray. Encode a unicode first.");
    }
    return new Bytes(content.asString());
  }

  byte[] content() {
    return getString().getBytes(StandardCharsets.ISO_8859_1);
  }

  /** A script engine keeps its variables as {@code Object}s, and must get this one back. */
  @Override
  public Object __tojava__(@SuppressWarnings("rawtypes") Class type) {
    return type == Object.class ? this : super.__tojava__(type);
  }
}
