package dev.jynx.tests.typed;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.tests.support.PythonTestBase;
import org.junit.jupiter.api.function.Executable;

abstract class TypedTestBase extends PythonTestBase {
  /** Asserts that the action throws a ConversionException whose message has these parts. */
  static ConversionException assertRefused(Executable action, Object... parts) {
    ConversionException refusal = assertThrows(ConversionException.class, action);
    assertContains(refusal.getMessage(), parts);
    return refusal;
  }
}
