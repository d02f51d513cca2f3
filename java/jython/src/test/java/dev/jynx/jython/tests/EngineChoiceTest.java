package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.TestEnvironment;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptEngineManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.python.jsr223.PyScriptEngineFactory;

/** Adding Jynx to an application must not move its Python 2 scripts to CPython 3. */
class EngineChoiceTest {
  private static final String VERSION = "__import__('sys').version_info[0]";

  @Test
  void whatMeantJythonStillDoes() throws Exception {
    ScriptEngineManager manager = new ScriptEngineManager();

    assertEquals(2, manager.getEngineByExtension("py").eval(VERSION));
    assertEquals(2, manager.getEngineByName("python").eval(VERSION));
    assertEquals(2, manager.getEngineByMimeType("text/x-python").eval(VERSION));
    assertEquals(2, manager.getEngineByMimeType("application/x-python").eval(VERSION));
    assertEquals(3L, manager.getEngineByExtension("py3").eval(VERSION));
    assertEquals(3L, manager.getEngineByName("python3").eval(VERSION));
    assertEquals(3L, manager.getEngineByMimeType("text/x-python3").eval(VERSION));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theEnginesShareNoLabelInEitherOrder(boolean isJythonFirst) throws Exception {
    URL jython = PyScriptEngineFactory.class.getProtectionDomain().getCodeSource().getLocation();
    URL jynx = TestEnvironment.jar().toUri().toURL();
    URL[] path = isJythonFirst ? new URL[] {jython, jynx} : new URL[] {jynx, jython};
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      List<ScriptEngineFactory> both = new ScriptEngineManager(loader).getEngineFactories();
      assertEquals(2, both.size());
      for (Function<ScriptEngineFactory, List<String>> labels :
          List.<Function<ScriptEngineFactory, List<String>>>of(
              ScriptEngineFactory::getNames,
              ScriptEngineFactory::getExtensions,
              ScriptEngineFactory::getMimeTypes,
              factory -> List.of(factory.getLanguageName()))) {
        List<List<String>> each = both.stream().map(labels).toList();
        assertTrue(Collections.disjoint(each.get(0), each.get(1)), each::toString);
      }
    }
  }
}
