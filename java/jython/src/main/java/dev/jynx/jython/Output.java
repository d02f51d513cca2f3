package dev.jynx.jython;

import java.io.Writer;
import org.python.core.Py;
import org.python.core.PyFile;
import org.python.core.PyObject;

/** Sends what CPython prints to the stream of the Jython engine that is calling it. */
final class Output extends Writer {
  private final String stream;

  Output(String stream) {
    this.stream = stream;
  }

  private PyObject target() {
    return Py.getSystemState().__getattr__(stream);
  }

  @Override
  public void write(char[] characters, int start, int length) {
    String text = new String(characters, start, length);
    PyObject target = target();
    // A file without an encoding would only take ASCII.
    boolean takesBytes = target instanceof PyFile file && file.encoding == null;
    target.invoke("write", takesBytes ? Text.utf8(text) : Text.present(text));
  }

  @Override
  public void flush() {
    PyObject flush = target().__findattr__("flush");
    if (flush != null) {
      flush.__call__();
    }
  }

  @Override
  public void close() {}
}
