"""Finding and starting the JVM. Each mistake is an exception, after which Python goes on."""

import importlib.metadata
import shutil
import sys
from pathlib import Path

import jynx
import pytest
from support import GATHERED, JAVA, command, lines, needs_posix, run

ATTEMPT = """
import jynx, os, sys
def attempt(*arguments, **keywords):
    try:
        jynx.start(*arguments, **keywords)
    except jynx.StartError as error:
        print(jynx.is_started(), ' '.join(str(error).split()))
    else:
        print('started', jynx.jclass('java.lang.Math').addExact(1, 2))
"""


def test_the_package_has_the_wheels_version_and_starts_nothing():
    version = importlib.metadata.version("jynx-bridge")
    result = run("import jynx; print(jynx.__version__, jynx.is_started())", prelude="")
    assert lines(result) == [f"{version} False"]


@pytest.mark.parametrize("use", ["from java.util import List", "jynx.jclass('int')"])
def test_using_java_too_soon_says_what_to_call(use):
    source = f"""
        try: {use}
        except (ImportError, RuntimeError) as error: print('jynx.start()' in str(error))
        jynx.start()
        {use}
        """
    assert lines(run(source, prelude="import jynx\n")) == ["True"]


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("-Xnonsense", "Unrecognized option"),
        ("-Xmx1k", "Too small maximum heap"),
        ("-agentlib:missing", "Could not find agent library"),
        ("-Xlog:help", "did not start"),
        ("Xmx1g", "is no JVM option"),
        ("-cp", "classpath="),
    ],
)
def test_a_wrong_option_is_named_and_another_start_works(option, reason):
    refusal, second = lines(run(f"attempt(options=[{option!r}]); attempt()", ATTEMPT))
    assert refusal.startswith("False") and reason in refusal and option in refusal
    assert second == "started 3"


def test_a_second_start_may_ask_for_nothing_new():
    source = """
        attempt(options='-Dcolour=red')
        attempt()
        attempt(options=['-Dcolour=red'], java_home=os.environ['JAVA_HOME'])
        attempt(options=['-Dcolour=blue'])
        attempt(classpath='.')
        print(jynx.jclass('java.lang.System').getProperty('colour'))
        """
    *same, options, classpath, colour = lines(run(source, ATTEMPT))
    assert same == ["started 3"] * 3 and colour == "red"
    assert "red" in options and "blue" in options and "classpath" in classpath


def test_the_jdk_is_the_argument_then_java_home_then_path(tmp_path):
    home = JAVA.parents[1]
    by_argument = run("attempt(java_home=os.environ['JDK'])", ATTEMPT, JDK=home, JAVA_HOME=tmp_path)
    assert lines(by_argument) == ["started 3"]
    (refusal,) = lines(run("attempt()", ATTEMPT, JAVA_HOME=tmp_path, PATH=JAVA.parent))
    assert f"JAVA_HOME is {tmp_path}, which has no bin/java" in refusal
    assert lines(run("attempt()", ATTEMPT, JAVA_HOME=None, PATH=JAVA.parent)) == ["started 3"]
    (refusal,) = lines(run("attempt()", ATTEMPT, JAVA_HOME=None, PATH=tmp_path))
    assert "no java on PATH" in refusal


@needs_posix
def test_an_old_java_on_path_is_passed_over_for_condas(tmp_path):
    old = tmp_path / "java"
    old.write_text("#!/bin/sh\necho 'java.home = /old'; echo 'java.specification.version = 1.8'")
    old.chmod(0o700)
    source = f"sys.base_prefix = {str(tmp_path)!r}; attempt()"
    (refusal,) = lines(run(source, ATTEMPT, JAVA_HOME=None, PATH=tmp_path))
    assert "is Java 1.8" in refusal
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/jvm").symlink_to(JAVA.parents[1])
    assert lines(run(source, ATTEMPT, JAVA_HOME=None, PATH=tmp_path)) == ["started 3"]


@pytest.mark.parametrize("entry", ["my [jars] é/*", "**/h2-*.jar", "my [jars] é/h2-x.jar"])
def test_the_class_path_takes_wildcards_and_odd_names(tmp_path, entry):
    (tmp_path / "my [jars] é").mkdir()
    shutil.copy(next(GATHERED.glob("lib/h2-*.jar")), tmp_path / "my [jars] é/h2-x.jar")
    source = f"""
        attempt(['missing/*'])
        attempt([{entry!r}])
        os.chdir('..')
        from org.h2.util import StringUtils
        print(StringUtils.toUpperEnglish('h2'))
        """
    refusal, *rest = lines(run(source, ATTEMPT, cwd=tmp_path))
    assert "missing/*, which matches no file" in refusal and rest == ["started 3", "H2"]


def test_any_thread_may_start_it_and_end():
    source = """
        import threading
        threads = [threading.Thread(target=jynx.start) for _ in range(4)]
        [it.start() for it in threads], [it.join() for it in threads]
        attempt()
        """
    assert lines(run(source, ATTEMPT)) == ["started 3"]


def test_a_daemon_that_starts_it_does_not_hold_up_the_exit():
    source = """
        import threading
        started = threading.Event()
        def start_and_stay():
            jynx.start()
            started.set()
            threading.Event().wait()
        threading.Thread(target=start_and_stay, daemon=True).start()
        started.wait()
        from java.lang import Thread
        print(all(it.isDaemon() for it in Thread.getAllStackTraces().keySet()))
        """
    assert lines(run(source, ATTEMPT)) == ["True"]


def test_java_gets_this_interpreter_and_may_have_a_writer():
    source = """
        import builtins
        from dev.jynx import Python
        from java.io import StringWriter
        builtins.answer, stream = 42, sys.stdout
        with Python.start() as py:
            py.exec("print(answer)")
        assert sys.stdout is stream
        text = StringWriter()
        builder = Python.builder().executable(jynx.jclass('java.nio.file.Path').of(sys.executable))
        with builder.stdout(text).start() as py:
            py.exec("print('to the writer')")
        print(repr(str(text)))
        """
    assert lines(run(source)) == ["42", "'to the writer\\n'"]


@pytest.mark.parametrize("early", ["", "import jynx"])
def test_embedding_ignores_an_installed_wheel_of_any_version(tmp_path, early):
    package = Path(jynx.__file__).parent
    site = shutil.copytree(package, tmp_path / "jynx", copy_function=shutil.copyfile).parent
    (site / "sitecustomize.py").write_text(early)
    (site / "jynx/_java_classes.py").write_text("raise SystemExit('another version')")
    source = "import jynx; jynx.start(); from java.lang import Math; print(Math.abs(-1))"
    python = f"-Djynx.python={sys.executable}"
    result = command(JAVA, python, "-jar", GATHERED / "jynx.jar", "-c", source, PYTHONPATH=site)
    if "no shared libpython" in result.stderr:
        pytest.skip("this Python cannot be embedded")
    assert lines(result) == ["1"]


def test_doctor_names_the_jdk_or_the_problem(tmp_path):
    report = lines(command(sys.executable, "-m", "jynx", "doctor"))
    assert "(from JAVA_HOME)" in report[2] and report[3].endswith("has started")
    failure = command(sys.executable, "-m", "jynx", "doctor", JAVA_HOME=tmp_path)
    assert failure.returncode == 1 and "has no bin/java" in failure.stderr
