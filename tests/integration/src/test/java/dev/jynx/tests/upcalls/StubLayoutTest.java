package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.InProcessOnly;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A C extension reads partly mirrored Java objects by struct access alone. */
@InProcessOnly("a worker has no classes with mirrored fields")
public class StubLayoutTest extends UpcallTestBase {
  public static class Particle {
    private boolean charged = true;
    public int id = -7;
    public double mass = 1.5;
    public short spin = -2;
    public float drag = 0.25f;
    public long steps = 1L << 40;
    public char symbol = 'μ';
    public String label = "muon";
    public long unmirrored = 1;

    public void step() {
      steps++;
      charged = !charged;
    }

    public void stepAndFail() {
      step();
      throw new IllegalStateException();
    }

    public static void weigh(Particle particle) {
      particle.mass = 9;
    }
  }

  public static class Used {
    public int number;
    public String text = "";
  }

  private static final TypeMap.Entry ENTRY =
      TypeMap.register(Particle.class, "charged", "id", "mass", "spin", "drag", "steps", "symbol");

  private final Particle particle = new Particle();

  @BeforeEach
  void importTheFixture() {
    py.set("directory", System.getProperty("jynx.test.fixtures"));
    py.set("p", particle);
    py.exec(
        """
        import sys
        sys.path.append(directory)
        from stub_layout import fields, size, struct_sizes
        sys.path.pop()
        HEADER, VAR_OBJECT, PARTICLE = struct_sizes()
        """);
  }

  @Test
  void anArraysStubIsTheHeaderAndItsLength() {
    PyObject size = py.get("size");
    assertEquals(100_000, size.call((Object) new double[100_000]).asLong());
    assertEquals(0, size.call((Object) new String[0]).asLong());
    assertPython("type(jynx.array('int', 5)).__basicsize__ == VAR_OBJECT");
    TypeMap.Entry entry = TypeMap.entryFor(py.eval("jynx.array('int', 5)"));
    assertEquals(TypeMap.Pattern.PARTLY_MIRRORED, entry.pattern());
    assertEquals(py.eval("VAR_OBJECT - HEADER").asLong(), entry.truncateTrailing());
  }

  @Test
  void aRegisteredStubIsTheHeaderAndExactlyItsFields() {
    assertPython("fields(p) == (True, -7, 1.5, -2, 0.25, 2**40, 'μ')");
    assertPython("type(p).__basicsize__ == p.__sizeof__() == PARTICLE");
    assertPython("Test.__basicsize__ == HEADER");
    assertEquals(py.eval("PARTICLE - HEADER").asLong(), ENTRY.truncateTrailing());
    assertTrue(TypeMap.entries().contains(ENTRY));
    assertEquals(ENTRY, TypeMap.entryFor(py.get("p")));
    assertSame(particle, py.get("p").toJava());
  }

  @Test
  void theFieldsAreRefreshedInPlaceWhenTheObjectCrossesAgain() {
    particle.id = 8;
    assertTrue(py.eval("lambda again: again is p").call(particle).asBoolean());
    assertPython("fields(p)[1] == 8");
  }

  @Test
  void theFieldsAreRefreshedWhenACallReturnsOrThrows() {
    py.exec(
        """
        p.step()
        assert fields(p)[::5] == (False, 2**40 + 1)
        raises(Exception, p.stepAndFail)
        assert fields(p)[::5] == (True, 2**40 + 2)
        Test.Particle.weigh(p); p.spin = 3
        assert fields(p)[2:4] == (9, 3)
        """);
  }

  @Test
  void stateBeyondTheMirroredBytesIsForwarded() {
    particle.label = "tau";
    particle.unmirrored = 2;
    assertPython("(p.label, p.unmirrored) == ('tau', 2)");
    py.exec("p.label = 'electron'");
    assertEquals("electron", particle.label);
  }

  @Test
  void subclassesInJavaAndInPythonShareTheLayout() {
    py.set("q", new Particle() {});
    py.exec("class Mine(Test.Particle): pass");
    assertPython("fields(q) == fields(Mine()) == fields(p)");
  }

  @Test
  void aClassThatCannotBeLaidOutIsRefused() {
    Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
    assertThrows(wrong, () -> TypeMap.register(Used.class, "text"));
    assertThrows(wrong, () -> TypeMap.register(Used.class, "absent"));
    assertThrows(wrong, () -> TypeMap.register(Used.class));
    assertThrows(wrong, () -> TypeMap.register(Runnable.class, "number"));
    assertThrows(IllegalStateException.class, () -> TypeMap.register(Particle.class, "id"));
    py.set("used", new Used());
    assertThrows(IllegalStateException.class, () -> TypeMap.register(Used.class, "number"));
  }
}
