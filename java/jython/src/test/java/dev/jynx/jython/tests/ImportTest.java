package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest extends JythonTestBase {
  @Test
  void submodulesAndStarImportsWork() {
    run(
        """
        import numpy.linalg, numpy.polynomial.chebyshev as chebyshev, importlib
        from numpy.fft import *
        from numpy.lib import stride_tricks, recfunctions
        from cpython.os.path import basename
        import cpython.xml.dom.minidom
        assert numpy.linalg.norm([3, 4]) == 5 and chebyshev.__name__ == 'numpy.polynomial.chebyshev'
        assert fftshift([1, 2]).tolist() == [2, 1] and basename('a/b') == 'b'
        assert recfunctions.__name__ == 'numpy.lib.recfunctions' and cpython.xml.dom.minidom.parse
        assert importlib.import_module('yaml').safe_load('a: 1') == {'a': 1}
        for name in 'no_such_module', 'numpy.no_such_module', 'cpython.no_such_module':
            assert str(raises(ImportError, __import__, name)) == 'No module named no_such_module'
        """);
  }

  @Test
  void threadsMayImportOnePackageAtOnce() {
    run(
        """
        import sys, threading
        from java.util.concurrent import CyclicBarrier
        together, outcomes = CyclicBarrier(4, lambda: sys.modules.pop('yaml', None)), []
        def work():
            for attempt in range(100):
                getattr(together, 'await')()
                try:
                    outcomes.append(__import__('yaml').__name__)
                except ImportError as error:
                    outcomes.append(str(error))
        threads = [threading.Thread(target=work) for n in range(4)]
        for thread in threads: thread.start()
        for thread in threads: thread.join()
        assert outcomes == ['yaml'] * 400, set(outcomes)
        """);
  }

  @Test
  void theStandardLibraryIsOnlyReachedByName() {
    run(
        """
        for name in 'queue', 'builtins', 'configparser', 'sitecustomize', 'tkinter':
            raises(ImportError, __import__, name)
        import json
        from cpython import json as json3, queue
        assert json.__file__ != json3.__file__ and json3.dumps([1]) == '[1]' and queue.Queue().empty()
        """);
  }

  @Test
  void jythonsModulesAndJavasPackagesWin(@TempDir Path forJython, @TempDir Path forCPython)
      throws Exception {
    for (String name : new String[] {"shared", "broken", "dev", "only_cpython"}) {
      Files.writeString(forCPython.resolve(name + ".py"), "side = 'CPython'");
    }
    Files.writeString(forCPython.resolve("needy.py"), "import absent_dependency");
    Files.writeString(forJython.resolve("shared.py"), "side = 'Jython'");
    Files.writeString(
        forJython.resolve("broken.py"), "raise ImportError('No module named broken')");
    jython.set("for_jython", forJython.toString());
    jython.set("for_cpython", forCPython.toString());
    run(
        """
        import sys
        sys.path.append(for_jython); cpython.sys.path.append(for_cpython)
        import shared, only_cpython
        from dev.jynx import Python
        assert (shared.side, only_cpython.side, cpython.shared.side) == ('Jython', 'CPython', 'CPython')
        assert 'dev' not in cpython.sys.modules or not hasattr(cpython.sys.modules['dev'], 'side')
        raises(ImportError, __import__, 'broken')
        assert 'absent_dependency' in str(raises(ImportError, __import__, 'needy'))
        cpython.sys.path.remove(for_cpython)
        """);
  }

  @Test
  void eachScriptEngineHasItsOwnImportsAndOutput() throws Exception {
    ScriptEngine first = new ScriptEngineManager().getEngineByName("jython");
    first.eval("import sys, numpy as np, cpython\na = np.arange(4)\ndata = cpython.bytes('\\xff')");
    ScriptEngine second = new ScriptEngineManager().getEngineByName("jython");
    second.eval("import sys");
    assertEquals(false, second.eval("'numpy' in sys.modules"));
    second.eval("import numpy");
    assertEquals(1.5, second.eval("numpy.mean([1, 2])"));
    assertEquals(6, first.eval("int(a.sum())"));
    assertEquals("b'\\xff'", first.eval("cpython.builtins.repr(data)"));

    StringWriter printed = new StringWriter();
    first.getContext().setWriter(printed);
    first.eval("print 'one'\ngetattr(cpython.builtins, 'print')(u'tw\\xf6')\nprint 'three'");
    assertEquals("one\ntw\u00f6\nthree\n", printed.toString());
  }
}
