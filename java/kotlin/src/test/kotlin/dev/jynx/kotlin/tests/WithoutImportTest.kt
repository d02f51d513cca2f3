package dev.jynx.kotlin.tests

import dev.jynx.tests.support.PythonTestBase
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

/** Kotlin that was written for the core alone. */
class WithoutImportTest : PythonTestBase() {
  @Test
  fun invokeCallsAMethod() {
    assertEquals("a-b", py.eval("'a b'").invoke("replace", " ", "-").asString())
  }
}
