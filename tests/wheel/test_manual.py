"""The manual's pages, as a user runs them: in a folder of their own, beside a `lib` of jars."""

import shutil
import sys
import textwrap
import time

import pytest
from support import GATHERED, HANG_SECONDS, START, command, examples, lines


@pytest.fixture
def project(tmp_path):
    shutil.copytree(GATHERED / "lib", tmp_path / "lib", copy_function=shutil.copyfile)
    return tmp_path


def program(page):
    return START * (page == "java-from-python.md") + "\n".join(examples(page))


PAGES = pytest.mark.parametrize("page", ["python-host.md", "java-from-python.md"])


@PAGES
def test_under_python(project, page):
    (project / "job.py").write_text(program(page), "utf-8")
    result = command(sys.executable, "job.py", cwd=project)
    assert result.returncode == 0, result


@PAGES
def test_under_pytest(project, page):
    source = "def test():\n" + textwrap.indent(program(page), "    ")
    (project / "test_job.py").write_text(source, "utf-8")
    assert "1 passed" in lines(command(sys.executable, "-m", "pytest", "-q", cwd=project))[-1]


def test_in_a_notebook_with_javas_output_and_an_interrupt(project):
    manager = pytest.importorskip("jupyter_client.manager")
    # Without this the kernel also watches the process's own streams, except on Windows.
    arguments = ["--IPKernelApp.capture_fd_output=False"]
    kernel, client = manager.start_new_kernel(
        cwd=project, extra_arguments=arguments, startup_timeout=HANG_SECONDS
    )

    def cell(source, then_interrupt=False):
        printed = {"stdout": "", "stderr": ""}

        def note(message):
            if message["msg_type"] == "stream":
                printed[message["content"]["name"]] += message["content"]["text"]
                if then_interrupt:
                    time.sleep(0.3)
                    kernel.interrupt_kernel()

        reply = client.execute_interactive(source, output_hook=note, timeout=HANG_SECONDS)
        return reply["content"].get("ename"), printed["stdout"], printed["stderr"]

    try:
        for block in examples("python-host.md"):
            assert cell(block)[0] is None, block
        source = "from java.lang import System, Thread\nSystem.out.println('é 中'); print(2)"
        assert cell(source + "; System.err.print(3)") == (None, "é 中\n2\n", "3")
        assert cell("print(flush=True); Thread.sleep(10**6)", True)[0] == "KeyboardInterrupt"
        assert cell("Thread.sleep(100)") == (None, "", "")
    finally:
        client.stop_channels()
        kernel.shutdown_kernel()
