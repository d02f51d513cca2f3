package dev.jynx.tests.upcalls;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A call that is made often is compiled, and must then give what it gave at first. */
public class HotCallTest extends UpcallTestBase {
  public static class Target {
    private static final ThreadLocal<String> CALLER = new ThreadLocal<>();

    public static Target last;
    public long count;

    public Target() {
      noteCaller();
      last = this;
    }

    private static void noteCaller() {
      CALLER.set(
          StackWalker.getInstance()
              .walk(
                  frames ->
                      frames
                          .map(StackWalker.StackFrame::getClassName)
                          .filter(name -> name.startsWith("dev.jynx.internal."))
                          .findFirst())
              .orElseThrow());
    }

    /** Whether this thread's last call of any other member was a compiled one. */
    public static boolean wasCompiled() {
      return CALLER.get().endsWith(".DirectCall");
    }

    public static String kind(int value) {
      noteCaller();
      return "int " + value;
    }

    public static String kind(long value) {
      noteCaller();
      return "long " + value;
    }

    public static String kind(double value) {
      noteCaller();
      return "double " + value;
    }

    public static String kind(boolean value) {
      noteCaller();
      return "boolean " + value;
    }

    public static String kind(CharSequence value) {
      noteCaller();
      return "text " + value;
    }

    public static String kind(Object value) {
      noteCaller();
      return "object";
    }

    public static Object same(Object value) {
      noteCaller();
      return value;
    }

    public static double widen(double value) {
      noteCaller();
      return value;
    }

    public static char letter(String text, int at) {
      noteCaller();
      return text.charAt(at);
    }

    public static List<Short> shorts() {
      noteCaller();
      return new ArrayList<>();
    }

    public String name() {
      noteCaller();
      return "target";
    }
  }

  @BeforeEach
  void defineOften() {
    py.exec("Target = Test.Target; OFTEN = range(600)");
  }

  @Test
  void eachKindOfArgumentKeepsItsOverload() {
    py.exec(
        """
        from java.lang import Integer, StringBuilder
        cases = [
            (-2**31, 'int -2147483648'), (2**31, 'long 2147483648'), (-0.0, 'double -0.0'),
            (True, 'boolean true'), ('é\\0', 'text é\\0'), ('😀', 'text 😀'), (None, 'text null'),
            (StringBuilder('b'), 'text b'), (Target(), 'object'),
            ('ξένο', 'text ξένο'),
        ]
        never_compiled = [(Integer(1), 'object'), (2**63, 'object'), (jynx.cast(1, 'long'), 'long 1')]
        for _ in range(2):
            for group in cases, never_compiled:
                for value, expected in group:
                    for _ in OFTEN: assert Target.kind(value) == expected, (value, expected)
                    assert Target.wasCompiled() == (group is cases), value
        """);
  }

  @Test
  void eachKindOfResultComesBackAsItWent() {
    py.exec(
        """
        for value in None, True, -2**63, 7, 0.1, '', 'ÿ' * 5000, 'aξ' * 2500, '\\udc00', Target():
            for _ in OFTEN:
                result = Target.same(value)
                assert result == value and type(result) is type(value)
            assert Target.wasCompiled(), value
        for _ in OFTEN:
            made = Target()
            made.count += 2
            assert made is Target.last and made.count == 2 and Target.letter('ab', 1) == 'b'
            shorts = Target.shorts()
        for call in Target, Target.shorts, lambda: Target.letter('ab', 1):
            call()
            assert Target.wasCompiled(), call
        raises(OverflowError, lambda: shorts.append(2**15))
        """);
  }

  @Test
  void failuresAreStillRaised() {
    py.exec(
        """
        from java.lang import IndexOutOfBoundsException
        for _ in OFTEN:
            assert Target.widen(2**40) == 2**40 and Target.letter('a', 0) == 'a'
            assert Target.name(Target()) == 'target'
        raises(OverflowError, lambda: Target.widen(2**53 + 1))
        raises(IndexOutOfBoundsException, lambda: Target.letter('a', 1))
        assert Target.wasCompiled()
        raises(TypeError, lambda: Target.name(test_class))
        """);
  }

  @Test
  void superStillReachesTheJavaMethod() {
    py.exec(
        """
        class Mine(Target):
            def name(self): return 'my ' + super().name()
        plain, mine = Target(), Mine()
        for _ in OFTEN: assert (plain.name(), mine.name()) == ('target', 'my target')
        assert plain.name() and Target.wasCompiled()
        assert mine.name() and not Target.wasCompiled()
        """);
  }

  @Test
  void threadsShareCallsAndObjects() {
    py.exec(
        """
        from concurrent.futures import ThreadPoolExecutor
        shared = Target()
        def work(n):
            return all(Target.same(shared) is shared and Target.same(n) == n and Target() for _ in OFTEN)
        with ThreadPoolExecutor(8) as pool: assert all(pool.map(work, range(16)))
        """);
  }
}
