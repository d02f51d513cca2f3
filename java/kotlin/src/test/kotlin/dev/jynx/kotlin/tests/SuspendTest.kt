package dev.jynx.kotlin.tests

import dev.jynx.ConversionException
import dev.jynx.PyException
import dev.jynx.PyKeyword
import dev.jynx.Python
import dev.jynx.kotlin.await
import dev.jynx.kotlin.convert
import dev.jynx.kotlin.invoke
import dev.jynx.tests.support.Checks.assertContains
import dev.jynx.tests.support.InProcessOnly
import dev.jynx.tests.support.PythonTestBase
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertNotEquals
import org.junit.jupiter.api.Assertions.assertNull
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class SuspendTest : PythonTestBase() {
  data class Word(val text: String, val length: Int)

  interface Echo<T> {
    suspend fun echo(value: Any?): T
  }

  interface Service : Echo<Int> {
    suspend fun words(vararg texts: String): List<Word>

    suspend fun join(first: String, @PyKeyword("last") last: String): String

    suspend fun nothing(): String?

    suspend fun broken(): String

    suspend fun fail()

    suspend fun meet(count: Int): Int

    suspend fun hang()

    suspend fun spin()

    suspend fun pid(seconds: Double): Long

    fun events(): List<String>

    suspend fun pidsAround(pause: suspend () -> Unit) = pid(0.0).also { pause() } to pid(0.0)
  }

  fun interface Sleep {
    suspend fun sleep(seconds: Double, result: Int): Int
  }

  private fun install(python: Python) {
    val module = python.importModule("types").invoke("ModuleType", "kotlin_service")
    python["exec"](SOURCE, module.getAttr("__dict__"))
    python.importModule("sys").getAttr("modules").setItem("kotlin_service", module)
  }

  private fun service(): Service {
    install(py)
    return py.importModule("kotlin_service").convert()
  }

  private suspend fun Service.waitFor(event: String) {
    while (event !in events()) delay(5)
  }

  private suspend fun checkResults(service: Service) {
    assertEquals(listOf(Word("to", 2), Word("see", 3)), service.words("to", "see"))
    assertEquals("a-b", service.join("a", "b"))
    assertEquals(3, service.echo(3))
    assertNull(service.nothing())
    assertContains(assertThrows<ConversionException> { service.broken() }.message, "not nullable")
    assertEquals("KeyError", assertThrows<PyException> { service.fail() }.typeName())
  }

  /** None returns until all have begun, and Kotlin has one thread for them. */
  private suspend fun checkOverlap(service: Service) = coroutineScope {
    assertEquals(List(100) { 100 }, List(100) { async { service.meet(100) } }.awaitAll())
  }

  private suspend fun checkCancellation(service: Service) = coroutineScope {
    val job = launch { service.hang() }
    service.waitFor("hanging")
    job.cancelAndJoin()
    service.waitFor("cancelled")
  }

  @Test fun resultsConvertAndFailuresAreThrown() = runBlocking { checkResults(service()) }

  @Test fun callsWaitTogetherWithoutAThreadEach() = runBlocking { checkOverlap(service()) }

  @Test fun cancellingTheCallerCancelsTheCoroutine() = runBlocking { checkCancellation(service()) }

  @Test
  fun aFunctionThatIsNotAsyncLeavesTheCallersThreadFreeAndIsInterrupted() = runBlocking {
    val service = service()
    val job = launch { service.spin() }
    service.waitFor("spinning")
    job.cancelAndJoin()
    assertEquals(listOf("spinning", "stopped"), service.events())
  }

  @Test
  fun aFunctionImplementsAnInterfaceWithOneMethod() = runBlocking {
    assertEquals(1, py.eval("__import__('asyncio').sleep").convert<Sleep>().sleep(0.001, 1))
  }

  @Test
  fun anyAwaitableCanBeAwaitedAndCancelled() = runBlocking {
    val service = service()
    val module = py.importModule("kotlin_service")
    assertEquals(5, module.invoke("echo", 5).await().asLong())
    val job = launch { module.invoke("hang").await() }
    service.waitFor("hanging")
    job.cancelAndJoin()
    service.waitFor("cancelled")
  }

  @Test
  @InProcessOnly("A pool is the same in both runs.")
  fun aPoolServesThemAndWaitsForThemBeforeItReplacesAWorker() = runBlocking {
    val pool = Python.builder().onStart(::install).pool(1)
    try {
      val service = pool.`as`("kotlin_service", Service::class.java)
      checkResults(service)
      checkOverlap(service)
      checkCancellation(service)
      val running = async { service.pid(1.5) }
      service.waitFor("sleeping")
      val (old, new) = service.pidsAround { pool.restart() }
      assertNotEquals(old, new)
      assertEquals(old, running.await())
    } finally {
      pool.close()
    }
  }

  private companion object {
    val SOURCE =
      """
      import asyncio, os, time
      log, arrived, all_here = [], [], asyncio.Event()
      def events(): return log
      async def echo(value): return await asyncio.sleep(0.001, value)
      async def words(*texts): return [{'text': text, 'length': len(text)} for text in texts]
      def join(first, *, last): return first + '-' + last
      async def nothing(): pass
      broken = nothing
      async def fail(): raise KeyError
      async def meet(count):
          arrived.append(None)
          if len(arrived) == count: all_here.set()
          await all_here.wait()
          return len(arrived)
      async def hang():
          log.append('hanging')
          try: await asyncio.Event().wait()
          except asyncio.CancelledError: log.append('cancelled'); raise
      def spin():
          try:
              log.append('spinning')
              while True: time.sleep(0.001)
          finally: log.append('stopped')
      async def pid(seconds):
          log.append('sleeping')
          return await asyncio.sleep(seconds, os.getpid())
      """
        .trimIndent()
  }
}
