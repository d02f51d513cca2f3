"""Python stays in charge of its signals, its limits and its exit."""

import signal
import sys

import pytest
from support import START, command, lines, needs_posix, run

HOOK = """
from java.lang import Runtime, System, Thread
Runtime.getRuntime().addShutdownHook(Thread(lambda: print('hook', System.lineSeparator() != '')))
"""

# Calls with null make compiled code fault, and so need the JVM's handler.
FAULTS = """
from java.util import ArrayList, Collections
def fault():
    for i in range(3000):
        items = ArrayList(['a'] * 200 + [None] * (i % 50 == 49))
        try: Collections.max(items)
        except jynx.jclass('java.lang.NullPointerException'): pass
"""


@pytest.mark.parametrize(
    "blocking",
    [
        "Thread.sleep(10**6)",
        "CountDownLatch(1).await_()",
        "Pipe.open().source().read(ByteBuffer.allocate(1))",
        "time.sleep(1000)",
    ],
)
def test_control_c_raises_once_and_leaves_no_interrupt(blocking):
    source = f"""
        import signal
        from java.lang import Thread
        from java.nio import ByteBuffer
        from java.nio.channels import Pipe
        from java.util.concurrent import CountDownLatch
        press = signal.raise_signal if os.name == 'nt' else lambda it: os.kill(os.getpid(), it)
        for _ in range(2):
            threading.Timer(0.5, press, [signal.SIGINT]).start()
            try: {blocking}
            except KeyboardInterrupt: print('interrupted')
            Thread.sleep(150)
            signal.signal(signal.SIGINT, signal.default_int_handler)
        """
    assert lines(run(source)) == ["interrupted"] * 2


def test_interrupt_main_counts_as_control_c():
    source = """
        from _thread import interrupt_main
        from java.lang import Thread
        threading.Timer(0.5, interrupt_main).start()
        try: Thread.sleep(10**6)
        except KeyboardInterrupt: print('interrupted')
        Thread.sleep(150)
        """
    assert lines(run(source)) == ["interrupted"]


@needs_posix
def test_handlers_streams_and_limits_are_as_before():
    source = """
        import json, os, signal, sys, jynx
        names = 'TERM', 'HUP', 'QUIT', 'USR2'
        for name in names:
            signal.signal(signal.Signals['SIG' + name], lambda *_, name=name: print(name))
        state = lambda: (sys.stdout, sys.stderr, sys.getrecursionlimit(), sys.setrecursionlimit)
        before = state()
        jynx.start()
        assert state() == before
        for name in names:
            signal.raise_signal(signal.Signals['SIG' + name])
        # This takes more of the main thread's stack than the JVM's default would leave it.
        sys.setrecursionlimit(2000)
        def by_key(depth): return sorted([depth], key=lambda n: n and by_key(n - 1))
        try: by_key(600)
        except RecursionError: pass
        """
    assert lines(run(source, prelude="")) == ["TERM", "HUP", "QUIT", "USR2"]


@needs_posix
def test_sigterm_ends_it_as_it_ends_python():
    result = run("import signal; os.kill(os.getpid(), signal.SIGTERM); time.sleep(100)")
    assert result.returncode == -signal.SIGTERM


@pytest.mark.parametrize(("ending", "status"), [("pass", 0), ("sys.exit(7)", 7)])
def test_pythons_handlers_then_javas_threads_then_its_hooks(ending, status):
    early = "import atexit; atexit.register(lambda: print('early', pool.shutdown() is None))\n"
    source = f"""
        from java.util.concurrent import Executors
        pool = Executors.newSingleThreadExecutor()
        pool.execute(lambda: (Thread.sleep(700), print('thread')))
        atexit.register(print, 'late')
        {ending}
        """
    result = run(source, prelude=early + START + HOOK)
    assert lines(result, status) == ["late", "early True", "thread", "hook True"]


def test_an_uncaught_exception_is_pythons_and_hooks_still_run():
    result = run("jynx.jclass('java.lang.Integer').parseInt('ten')", prelude=START + HOOK)
    assert (result.returncode, result.stdout.split()) == (1, ["hook", "True"])
    assert "NumberFormatException" in result.stderr


def test_javas_exit_runs_pythons_handlers_and_flushes_its_output():
    result = run("import atexit; atexit.register(print, 'atexit'); System.exit(9)", START + HOOK)
    assert lines(result, 9) == ["hook True", "atexit"]


@needs_posix
def test_control_c_ends_the_wait_for_javas_threads():
    source = """
        import signal
        Thread(lambda: Thread.sleep(10**6)).start()
        timer = threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT])
        timer.daemon = True
        timer.start()
        sys.exit(3)
        """
    result = run(source, START + HOOK)
    assert (result.returncode, result.stdout) == (3, "hook True\n")


@pytest.mark.parametrize("attempt", range(3))
def test_daemons_of_both_kinds_may_be_anywhere_as_python_finalises(attempt):
    source = """
        from java.lang import Thread
        from java.util import Optional
        from java.util.concurrent import Executors, TimeUnit
        def daemon(work):
            thread = Thread(work)
            thread.setDaemon(True)
            return thread
        def spin(*_):
            while True: pass
        def nap(*_):
            while True: time.sleep(0.001)
        def call():
            while True: Optional.of([1]).map(len)
        for work in spin, nap, call:
            daemon(work).start()
            through_java = lambda work=work: Optional.of(1).map(lambda _: work())
            threading.Thread(target=through_java, daemon=True).start()
        timer = Executors.newScheduledThreadPool(4, daemon)
        timer.scheduleAtFixedRate(lambda: daemon(list).start(), 0, 1, TimeUnit.MILLISECONDS)
        class Slow:
            def __del__(self, sleep=time.sleep): sleep(0.3)
        kept = Slow(), jynx.array('double', 100_000), Optional.of(Slow())
        view = memoryview(kept[1])
        time.sleep(0.2)
        sys.exit(5)
        """
    assert lines(run(source), 5) == []


@needs_posix
def test_a_forked_child_cannot_use_java_and_ends_without_its_hooks():
    source = """
        import warnings
        warnings.simplefilter('ignore', DeprecationWarning)
        view = memoryview(jynx.array('double', 100_000))
        if (child := os.fork()) == 0:
            for use in System.nanoTime, jynx.start:
                try: use()
                except (ReferenceError, jynx.StartError) as error: print('fork' in str(error))
            import importlib.util; assert importlib.util.find_spec('no_such_module') is None
            sys.exit(4)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        """
    assert lines(run(source, START + HOOK)) == ["True", "True", "4", "hook True"]


def test_a_spawned_child_starts_a_jvm_of_its_own(tmp_path):
    (tmp_path / "main.py").write_text(
        START + "from java.lang import Math\n"
        "import multiprocessing\n"
        "def square(n): return Math.multiplyExact(n, n)\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "        print(pool.map(square, [2, 3]))\n"
    )
    assert lines(command(sys.executable, tmp_path / "main.py")) == ["[4, 9]"]


def test_pytests_faulthandler_leaves_the_jvm_its_faults(tmp_path):
    (tmp_path / "test_it.py").write_text(
        START + FAULTS + "import atexit, faulthandler\n"
        "atexit.register(fault)\n"
        "def test(): faulthandler.enable(2); fault(); faulthandler.disable(); fault()\n"
    )
    result = command(sys.executable, "-X", "faulthandler", "-m", "pytest", "-q", cwd=tmp_path)
    assert "1 passed" in lines(result)[-1]
