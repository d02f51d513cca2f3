"""Async generators for Java, and `async for` over Java's publishers."""

from __future__ import annotations

import asyncio
import contextlib
from functools import partial
from types import SimpleNamespace

import jynx
from jynx._async import to_raise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterable, AsyncIterator
    from typing import Any

    Answer = asyncio.Future[tuple[object, ...]]

# A loop holds its tasks weakly.
_driving: set[asyncio.Task[None]] = set()


class Cursor:
    """Takes each item when Java asks. One task takes them all, as timeouts and contexts need."""

    def __init__(self, source: AsyncIterable[object]) -> None:
        self._task: asyncio.Task[None] | None = None
        self._is_stopped = False
        self._items = aiter(source)
        self._asked: asyncio.Queue[Answer] = asyncio.Queue()

    def _started(self) -> asyncio.Task[None]:
        if self._task is None:
            self._task = asyncio.create_task(_drive(self._items, self._asked))
            _driving.add(self._task)
            self._task.add_done_callback(_driving.discard)
        return self._task

    async def next(self) -> tuple[object, ...]:
        """The item alone in a tuple, which is empty at the end."""
        task = self._started()
        answer: Answer = task.get_loop().create_future()
        self._asked.put_nowait(answer)
        try:
            await asyncio.wait((answer, task), return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            self._stop(task)
            raise
        if answer.done():
            return answer.result()
        task.result()
        return ()

    def _stop(self, task: asyncio.Task[None]) -> None:
        # A second cancellation would cut the generator's `finally` short.
        if not self._is_stopped:
            self._is_stopped = True
            task.cancel()

    async def close(self) -> None:
        """Returns once the generator's `finally` blocks have run."""
        task = self._started()
        await asyncio.sleep(0)
        self._stop(task)
        await asyncio.wait((task,))
        if not task.cancelled():
            task.exception()

    def __del__(self) -> None:
        if self._task is not None:
            with contextlib.suppress(RuntimeError):
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)


async def _drive(items: AsyncIterator[object], asked: asyncio.Queue[Answer]) -> None:
    try:
        while True:
            answer = await asked.get()
            answer.set_result((await anext(items),))
    except StopAsyncIteration:
        pass
    finally:
        if hasattr(items, "aclose"):
            await items.aclose()


async def items_of(publisher: Any, subscriber_type: str) -> AsyncIterator[object]:
    """Asks for one item at a time, and cancels the subscription when it is closed."""
    loop = asyncio.get_running_loop()
    signals: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()
    subscriptions = []
    is_closed = False

    def signal(kind: str, value: object = None) -> None:
        # The loop may have closed since, and then nobody is waiting.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(signals.put_nowait, (kind, value))

    def subscribed(subscription: Any) -> None:
        subscriptions.append(subscription)
        if is_closed:
            subscription.cancel()
        signal("ready")

    subscriber = SimpleNamespace(
        on_subscribe=subscribed,
        on_next=partial(signal, "item"),
        on_error=partial(signal, "error"),
        on_complete=partial(signal, "end"),
    )
    publisher.subscribe(jynx.cast(subscriber, subscriber_type))
    try:
        while (taken := await signals.get())[0] != "end":
            if taken[0] == "error":
                raise to_raise(taken[1])
            if taken[0] == "item":
                yield taken[1]
            subscriptions[0].request(1)
    finally:
        is_closed = True
        for subscription in subscriptions:
            subscription.cancel()
