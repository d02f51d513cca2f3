package dev.jynx.kotlin.tests

import dev.jynx.Py
import dev.jynx.kotlin.invoke
import dev.jynx.tests.support.PythonTestBase
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class CallTest : PythonTestBase() {
  @Test
  fun parenthesesCallTheObjectWhateverTheFirstArgument() {
    val show = py.eval("lambda *args, **keywords: repr((args, keywords))")
    val text: String = "__repr__"
    assertEquals("(('abc',), {})", show("abc").asString())
    assertEquals("(('__repr__', 1), {'k': 2})", show(text, 1, Py.kw("k", 2)).asString())
    assertEquals("((), {})", show().asString())
    assertEquals("((None,), {})", show(null).asString())
    assertEquals("((1, 'a'), {})", show(*arrayOf<Any>(1, "a")).asString())
    assertEquals(3, py["len"]("abc").asLong())
  }

  @Test
  fun invokeThatIsWrittenOutStillCallsAMethod() {
    val text = py.eval("'a b'")
    assertEquals("A B", text.invoke("upper").asString())
    assertEquals("a-b", text.invoke("replace", " ", "-").asString())
    assertEquals("A B", with(text) { invoke("upper") }.asString())
  }
}
