"""The event loop that runs coroutines for Java, and `await` on Java's futures."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import inspect
import selectors
import sys
import threading

import jynx
from jynx import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable
    from typing import Any

# How long a cancelled `await` waits for the dependents of Java's future to run.
_CANCEL_SECONDS = 0.1

_starting = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None
_loop_knows_gevent = False
# A loop holds its tasks weakly.
_running: set[Run] = set()


def _managed_loop() -> asyncio.AbstractEventLoop:
    global _loop, _loop_knows_gevent
    monkey = sys.modules.get("gevent.monkey")
    is_patched = monkey is not None and monkey.is_module_patched("threading")
    with _starting:
        # Windows's usual loop has no selector to replace. It goes on with the tasks that it has.
        if _loop is None or (is_patched and not isinstance(_loop, asyncio.SelectorEventLoop)):
            loop: asyncio.AbstractEventLoop
            if monkey is not None and is_patched:
                loop = asyncio.SelectorEventLoop(selectors.SelectSelector())
                # A `Thread` is now a greenlet, which would only run while this thread waited.
                monkey.get_original("_thread", "start_new_thread")(_serve, (loop,))
            else:
                loop = asyncio.new_event_loop()
                threading.Thread(None, _serve, "jynx-asyncio", (loop,), daemon=True).start()
            _loop = loop
        if is_patched and not _loop_knows_gevent:
            _loop.call_soon_threadsafe(_use_gevents_selector, _loop)
            _loop_knows_gevent = True
        return _loop


def _use_gevents_selector(loop: asyncio.AbstractEventLoop) -> None:
    """The loop's greenlets only run while that waits. It serves the thread that makes it."""
    if isinstance(loop, asyncio.SelectorEventLoop):
        old, new = vars(loop)["_selector"], selectors.DefaultSelector()
        for key in old.get_map().values():
            new.register(key.fileobj, key.events, key.data)
        vars(loop)["_selector"] = new
        old.close()
        # asyncio takes a greenlet on the loop's thread for the loop itself, and would not wake it.
        vars(loop)["call_soon"] = loop.call_soon_threadsafe


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    asyncio.set_event_loop(loop)
    _native.mark_loop_thread(True)
    try:
        # One task's `loop.stop()` or `sys.exit()` must not end the others. It keeps its error.
        while not loop.is_closed():
            with contextlib.suppress(SystemExit, KeyboardInterrupt):
                loop.run_forever()
    finally:
        _native.mark_loop_thread(False)


def is_awaitable(value: object) -> bool:
    return inspect.isawaitable(value) or isinstance(value, concurrent.futures.Future)


class Run:
    """One awaitable, from Java's request until Java has its outcome."""

    _task: asyncio.Task[Any]

    def __init__(self, awaitable: Awaitable[Any] | concurrent.futures.Future[Any]) -> None:
        if not is_awaitable(awaitable):
            hint = "; call it first" if inspect.iscoroutinefunction(awaitable) else ""
            raise TypeError(f"an object of type {type(awaitable).__name__} cannot be awaited{hint}")
        self._awaitable = awaitable
        self._began = False
        if isinstance(awaitable, asyncio.Future) and not awaitable.done():
            self._loop = awaitable.get_loop()
        else:
            self._loop = _managed_loop()

    def start(self, listener: Any) -> None:
        """Java's `listener` is run on the loop's thread once there is an outcome."""
        self._loop.call_soon_threadsafe(self._begin, listener)

    def cancel(self) -> None:
        self._loop.call_soon_threadsafe(lambda: self._task.cancel())

    def cancelled(self) -> bool:
        return self._task.cancelled()

    def result(self) -> Any:
        try:
            return self._task.result()
        except asyncio.CancelledError as cancelled:
            # Python 3.10 raises a new one, which does not show where the coroutine was.
            if sys.version_info < (3, 11) and cancelled.__context__ is not None:
                raise cancelled.__context__ from None
            raise

    def _begin(self, listener: Any) -> None:
        _running.add(self)
        self._task = self._loop.create_task(self._wait())
        self._task.add_done_callback(lambda _: self._end(listener))

    async def _wait(self) -> Any:
        """`await` refuses a coroutine that another task runs, which `create_task` does not."""
        self._began = True
        if isinstance(self._awaitable, concurrent.futures.Future):
            return await asyncio.wrap_future(self._awaitable)
        return await self._awaitable

    def _end(self, listener: Any) -> None:
        _running.discard(self)
        if not self._began:
            _abandon(self._awaitable)
        listener.run()


def _abandon(awaitable: object) -> None:
    """For one whose task was cancelled before its first step."""
    if isinstance(awaitable, asyncio.Future | concurrent.futures.Future):
        awaitable.cancel()
    elif inspect.iscoroutine(awaitable):
        is_fresh = inspect.getcoroutinestate(awaitable) == inspect.CORO_CREATED
        if is_fresh:
            awaitable.close()


async def wait_for(stage: Any) -> Any:
    """Awaits a `CompletionStage` on whichever loop is running."""
    loop = asyncio.get_running_loop()
    outcome: asyncio.Future[tuple[Any, Any]] = loop.create_future()

    def settle(value: object, error: object) -> None:
        if not outcome.done():
            outcome.set_result((value, error))

    def completed(value: object, error: object) -> None:
        # The loop may have closed since, and then nobody is waiting.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(settle, value, error)

    stage.whenComplete(completed)
    try:
        value, error = await outcome
    except asyncio.CancelledError:
        await _cancel(loop, stage)
        raise
    if error is not None:
        raise to_raise(error)
    return value


async def _cancel(loop: asyncio.AbstractEventLoop, stage: Any) -> None:
    """Not on the loop's thread, because cancelling runs the stage's dependents."""

    def cancel() -> None:
        with contextlib.suppress(jynx.jclass("java.lang.UnsupportedOperationException")):
            stage.toCompletableFuture().cancel(True)

    try:
        cancelling = loop.run_in_executor(None, cancel)
    except RuntimeError:
        # The executor has shut down, so the loop is ending too.
        cancel()
    else:
        await asyncio.wait([cancelling], timeout=_CANCEL_SECONDS)


def to_raise(error: Any) -> BaseException:
    wrapper = jynx.jclass("java.util.concurrent.CompletionException")
    # A cause that began in Python reads as the original exception.
    cause: BaseException = (error if isinstance(error, wrapper) else wrapper(error)).__cause__
    if isinstance(cause, jynx.jclass("java.util.concurrent.CancellationException")):
        return asyncio.CancelledError()
    return error if cause is None else cause
