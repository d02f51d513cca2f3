package dev.jynx.jython;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.python.core.PyMethod;
import org.python.core.PyObject;

/** A method of a Jython class that this package defines. Its first argument is the receiver. */
@SuppressWarnings("serial")
final class Special extends PyObject {
  private final BiFunction<PyObject[], String[], PyObject> body;

  Special(BiFunction<PyObject[], String[], PyObject> body) {
    super(PyObject.TYPE);
    this.body = body;
  }

  @Override
  public PyObject __call__(PyObject[] arguments, String[] keywords) {
    return body.apply(arguments, keywords);
  }

  @Override
  public boolean isCallable() {
    return true;
  }

  @Override
  public boolean implementsDescrGet() {
    return true;
  }

  @Override
  public PyObject __get__(@Nullable PyObject receiver, PyObject type) {
    return receiver == null ? this : new PyMethod(this, receiver, type);
  }
}
