package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.jynx.PyObject;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.PythonTestBase;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

public class TargetCacheTest extends PythonTestBase {
  /** It converts to types whose raw classes are the JDK's, and whose parts are its own. */
  public static class Plugin implements Function<PyObject, String> {
    public record Point(int x) {}

    @Override
    public String apply(PyObject points) {
      return "" + points.as(new TypeRef<Map<String, List<? extends Point>>>() {}) + open(points);
    }

    private <T> Object open(PyObject points) {
      return points.as(new TypeRef<Map<T, List<T>>>() {}).size();
    }
  }

  @Test
  void aConversionKeepsNoClassLoaderAlive() throws Exception {
    WeakReference<ClassLoader> loader = convertInALoaderOfItsOwn();
    for (int i = 0; i < 100 && !loader.refersTo(null); i++) {
      System.gc();
      Thread.sleep(20);
    }
    assertNull(loader.get());
  }

  @SuppressWarnings("unchecked")
  private WeakReference<ClassLoader> convertInALoaderOfItsOwn() throws Exception {
    ClassLoader loader =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(TargetCacheTest.class.getName())) {
              return super.loadClass(name, resolve);
            }
            try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
              byte[] code = in.readAllBytes();
              return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
              throw new ClassNotFoundException(name, e);
            }
          }
        };
    var plugin =
        (Function<PyObject, String>)
            Class.forName(Plugin.class.getName(), true, loader).getConstructor().newInstance();
    assertEquals("{a=[Point[x=1]]}1", plugin.apply(py.eval("{'a': [{'x': 1}]}")));
    return new WeakReference<>(loader);
  }
}
