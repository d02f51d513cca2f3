package dev.jynx.jython.tests;

import org.junit.jupiter.api.Test;

class ExceptionsTest extends JythonTestBase {
  @Test
  void builtinExceptionsAreJythonsOwn() {
    run(
        """
        evaluate = lambda source: cpython.builtins.eval(source, {})
        for kind, source, message in [
                (ZeroDivisionError, '1 / 0', 'division by zero'), (KeyError, '{}["k"]', "'k'"),
                (ValueError, 'float("é")', "could not convert string to float: 'é'"),
                (UnicodeEncodeError, '"é".encode("ascii")', "can't encode"),
                (UnicodeDecodeError, 'bytes([255]).decode()', "can't decode"),
                (SyntaxError, '1 +* 2', 'invalid syntax'), (NameError, 'nope', 'nope')]:
            error = raises(kind, evaluate, source)
            assert type(error) is kind and message in str(error), str(error)
        assert raises(SystemExit, cpython.sys.exit, 3).code == 3
        raises(RuntimeError, py3('def f(): f()').f)
        raises(ImportError, cpython.importlib.import_module, 'no_such_module')
        """);
  }

  @Test
  void theOsErrorFamilyIsCaughtByBothOfPython2sNames() {
    run(
        """
        import errno
        for kind in IOError, OSError, EnvironmentError, cpython.builtins.FileNotFoundError:
            error = raises(kind, cpython.builtins.open, '/no/such/file')
            assert (error.errno, error.filename) == (errno.ENOENT, '/no/such/file')
        assert str(error) == "[Errno 2] No such file or directory: '/no/such/file'"
        for kind in IOError, OSError:
            raises(kind, py3('def f(): raise OSError("plain")').f)
        """);
  }

  @Test
  void anyOtherClassHasOneRealJythonClass() {
    run(
        """
        import numpy as np
        LinAlgError = np.linalg.LinAlgError
        error = raises(LinAlgError, np.linalg.inv, np.zeros((2, 2)))
        assert type(error) is LinAlgError is np.linalg.LinAlgError and type(LinAlgError) is type
        assert isinstance(error, ValueError) and str(error) == 'Singular matrix'
        error = raises(cpython.json.JSONDecodeError, cpython.json.loads, '[1,\\n')
        assert error.lineno == 2 and not isinstance(error, LinAlgError)
        raises(IndexError, np.zeros(1).sum, 3); raises(ValueError, np.zeros(1).sum, 3)
        class Own(LinAlgError): pass
        def fail(): raise Own('mine')
        catch = py3('def catch(f, kind):\\n try: f()\\n except kind as e: return f"{type(e).__name__}: {e}"').catch
        assert catch(fail, LinAlgError) == catch(fail, Own) == 'Own: mine' and str(Own('mine')) == 'mine'
        assert catch(lambda: open('/no/such/file'), cpython.builtins.FileNotFoundError)
        """);
  }

  @Test
  void anExceptionThatGoesOverAndComesBackIsTheSame() {
    run(
        """
        from java.io import IOException
        from java.lang import IllegalStateException
        class New(Exception):
            def __init__(self, a, b): Exception.__init__(self, '\\xff')
        class Old: pass
        m = py3('''
        def call(f): f()
        own = KeyError()
        def fail(): raise own
        def comes_back(f):
            try: f()
            except KeyError as e: return e is own
        ''')
        for error in ValueError('x'), New(1, 2), Old(), IOException('io'), IllegalStateException():
            def fail(): raise error
            assert raises(error.__class__, m.call, fail) is error
        assert m.comes_back(lambda: m.fail())
        """);
  }

  @Test
  void aTracebackShowsBothSidesInOrder() {
    run(
        """
        import sys, traceback
        m = py3('def outer(f):\\n f()\\ndef inner():\\n\\n 1 / 0')
        def callback(): m.inner()
        def start(): m.outer(callback)
        try:
            start()
        except ZeroDivisionError:
            frames = [frame[:3] for frame in traceback.extract_tb(sys.exc_info()[2])]
        assert frames == [('<script>', 7, '<module>'), ('<script>', 5, 'start'), ('<string>', 2, 'outer'),
                          ('<script>', 4, 'callback'), ('<string>', 5, 'inner')], frames
        """);
  }
}
