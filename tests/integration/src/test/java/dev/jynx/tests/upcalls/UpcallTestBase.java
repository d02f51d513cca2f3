package dev.jynx.tests.upcalls;

import dev.jynx.tests.support.PythonTestBase;
import org.junit.jupiter.api.BeforeEach;

/** Gives the namespace {@code jynx}, {@code raises}, and this test's class as {@code Test}. */
abstract class UpcallTestBase extends PythonTestBase {
  @BeforeEach
  void definePrelude() {
    py.set("test_class", getClass());
    py.exec(
        """
        import jynx
        Test = jynx.jclass(test_class)

        def raises(kind, action, *parts):
            try:
                action()
            except kind as error:
                for part in parts:
                    assert part in str(error), f'no {part!r} in {error}'
                return error
            raise AssertionError(f'{kind.__name__} was not raised')
        """);
  }
}
