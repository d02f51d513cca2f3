package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import clojure.java.api.Clojure;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import kotlin.jvm.functions.Function1;
import org.junit.jupiter.api.Test;

/** Python calls the functions of JVM languages. */
public class FunctionCallTest extends UpcallTestBase {
  private final List<Object> seen = new ArrayList<>();

  public interface Checked extends Function<Object, Object> {
    Object run(Object argument);

    @Override
    default Object apply(Object argument) {
      return "apply";
    }
  }

  private <T> T see(T value) {
    seen.add(value);
    return value;
  }

  @Test
  void aLambdaGetsTheClassThatItsParameterHasAndRunsOnce() {
    py.set("longs", (Function<Long, Long>) n -> see(n) + 1);
    py.set("doubles", (Function<Double, Double>) n -> see(n) / 2);
    py.set("kotlin", (Function1<Long, Long>) n -> see(n) + 2);
    py.set("days", (Consumer<DayOfWeek>) this::see);
    py.set("any", (Function<Object, Object>) this::see);
    py.exec("assert (longs(1), doubles(1), kotlin(1), any(1)) == (2, 0.5, 3, 1); days('MONDAY')");
    assertEquals(List.of(1L, 1.0, 1L, 1, DayOfWeek.MONDAY), seen);
  }

  @Test
  void thatHoldsWhenTheCallIsHotAndThroughTheInterface() {
    py.set("f", (Function<Long, Long>) n -> see(n) + 1);
    py.exec(
        """
        from java.util.function import Function
        for n in range(20_000):
            assert f(n) == f.apply(n) == Function.apply(f, n) == n + 1
        assert f(2**40) == 2**40 + 1
        raises(TypeError, lambda: f('a'), 'str to java.lang.Long')
        raises(jynx.ConversionError, lambda: f(0.5))
        """);
    assertEquals(60_001, seen.size());
  }

  @Test
  void eachOfSeveralParametersGetsItsOwnClass() {
    py.set("a", (BiFunction<Integer, Long, Object>) (x, y) -> see(List.of(x, y)));
    py.set("b", (BiFunction<Object, Long, Object>) (x, y) -> see(List.of(x, y)));
    py.set("c", (BiFunction<Long, Float, Object>) (x, y) -> see(List.of(x, y)));
    py.exec("a(1, 2); b(1, 2); c(1, 2)");
    assertEquals(List.of(List.of(1, 2L), List.of(1, 2L), List.of(1L, 2f)), seen);
  }

  @Test
  void aCastThatFailsInTheBodyIsNotTriedAgain() {
    py.set("f", (Function<Object, Long>) n -> (Long) see(n));
    assertThrows(ClassCastException.class, () -> py.exec("f(1)"));
    assertEquals(List.of(1), seen);
  }

  @Test
  void aClojureFunctionIsCalledOnlyByName() {
    py.set("plus", Clojure.var("clojure.core", "deref").invoke(Clojure.var("clojure.core", "+")));
    py.exec(
        """
        for arguments in (), (1,), (1, 2):
            raises(TypeError, lambda: plus(*arguments), 'several functional interfaces', 'meta')
        assert plus.invoke(1, 2) == 3
        """);
  }

  @Test
  void anInterfaceHidesTheFunctionThatItExtends() {
    py.set("f", (Checked) argument -> "run");
    assertPython("f(1) == 'run'");
  }
}
