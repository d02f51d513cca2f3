package dev.jynx.tests.process;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In an application, Python's main thread is Jynx's own. */
class MainThreadTest {
  @TempDir Path directory;

  private String embedded(String source) throws Exception {
    return Script.of(directory, source).embedded().output();
  }

  @Test
  void theThreadThatImportsThreadingIsNotTakenForIt() throws Exception {
    String source =
        """
        import sys
        from java.lang import Thread
        print("threading" in sys.modules)
        def first():
            import threading
            print(threading.current_thread() is threading.main_thread())
        importer = Thread(first)
        importer.start()
        importer.join()
        Thread.sleep(200)
        import threading
        main = threading.main_thread()
        print(threading.current_thread() is main, main.is_alive(), main in threading.enumerate())
        """;

    assertEquals("False\nFalse\nFalse True True", embedded(source));
  }

  @Test
  void uvicornServesWithoutSignals() throws Exception {
    String source =
        """
        import asyncio, socket, uvicorn
        listener = socket.create_server(("127.0.0.1", 0))
        async def app(scope, receive, send):
            await send({"type": "http.response.start", "status": 418})
            await send({"type": "http.response.body"})
        async def ask():
            reader, writer = await asyncio.open_connection(*listener.getsockname())
            writer.write(b"GET / HTTP/1.0\\r\\n\\r\\n")
            print((await reader.read()).split()[1].decode())
            server.should_exit = True
        settings = dict(lifespan="off", log_level="error", callback_notify=ask)
        server = uvicorn.Server(uvicorn.Config(app, **settings))
        server.run([listener])
        """;

    assertEquals("418", embedded(source));
  }

  @Test
  void itRunsPendingCalls() throws Exception {
    String source =
        """
        import ctypes, threading
        ran = threading.Event()
        @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)
        def pending(_):
            print(threading.current_thread() is threading.main_thread())
            ran.set()
            return 0
        ctypes.pythonapi.Py_AddPendingCall(pending, None)
        print(ran.wait(20))
        """;

    assertEquals("True\nTrue", embedded(source));
  }

  @Test
  void greenletFreesWhatEndedThreadsHad() throws Exception {
    String source =
        """
        import greenlet, time, weakref
        from java.lang import Thread
        watched = []
        def work():
            watched.append(weakref.ref(greenlet.getcurrent()))
            greenlet.greenlet(int).switch()
        for _ in range(100):
            thread = Thread(work)
            thread.start()
            thread.join()
        deadline = time.monotonic() + 20
        while (left := sum(ref() is not None for ref in watched)) and time.monotonic() < deadline:
            time.sleep(0.05)
        print(len(watched), left)
        """;

    assertEquals("100 0", embedded(source));
  }
}
