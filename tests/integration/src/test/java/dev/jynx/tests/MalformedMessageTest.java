package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.tests.support.PythonTestBase;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The core answers any bytes with a reply. These go in below the public API, as a bug's would. */
class MalformedMessageTest extends PythonTestBase {
  private static final int CALL = 0;
  private static final int CONTENT_FORMS = 8;

  /** Calls a function that returns its argument, with these bytes as its arguments. */
  private PyObject callWith(byte[] message, int arguments, int keywords) throws Exception {
    PyObject function = py.eval("lambda value=None, **named: value");
    Class<?> type = Class.forName("dev.jynx.internal.crossing.Request");
    Object namespace = field(PyObject.class, "namespace").get(function);
    try (AutoCloseable request =
        (AutoCloseable) method(type, "in", namespace.getClass()).invoke(null, namespace)) {
      method(type, "add", Object.class).invoke(request, function);
      for (byte next : message) {
        method(type.getSuperclass(), "putByte", int.class).invoke(request, next);
      }
      // Noise can spell a collection, and Java then expects to have mentioned one.
      Class<?> mirrors = Class.forName("dev.jynx.internal.crossing.Mirrors");
      Constructor<?> none = mirrors.getDeclaredConstructor();
      none.setAccessible(true);
      method(type.getSuperclass(), "useMirrors", mirrors).invoke(request, none.newInstance());
      field(type, "operands").set(request, 1 + arguments);
      field(type, "keywords").set(request, keywords);
      return (PyObject) method(type, "object", int.class).invoke(request, CALL);
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static Method method(Class<?> type, String name, Class<?> parameter)
      throws NoSuchMethodException {
    Method method = type.getDeclaredMethod(name, parameter);
    method.setAccessible(true);
    return method;
  }

  @Test
  void aPanicInTheCoreIsAnExceptionAndTheFrameStaysSound() throws Exception {
    byte[] none = {(byte) TmeIndex.TME_INDEX_NONE, 0};
    assertTrue(callWith(none, 1, 0).isNone());

    // A keyword's name, and no value for it.
    PyException panic = assertRaises("SystemError", () -> callWith(none, 1, 1));

    assertContains(panic.getMessage(), "panicked");
    assertEquals("[1, 'a']", repr(List.of(1, "a")));
  }

  /** Found by fuzzing: it made a timedelta that broke CPython's own rules for one. */
  @Test
  void aDurationWithNegativeNanosecondsIsNormalised() throws Exception {
    ByteBuffer message = ByteBuffer.allocate(14).order(ByteOrder.nativeOrder());
    message.putShort((short) TmeIndex.TME_INDEX_TIME_DELTA).putLong(1).putInt(-1000);

    assertEquals(Duration.ofNanos(999_999_000), callWith(message.array(), 1, 0).toJava());
  }

  @Test
  void seededNoiseAfterEachTagIsAnswered() throws Exception {
    Random random = new Random(20270101);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      byte[] message = new byte[2 + random.nextInt(40)];
      for (int at = 2; at < message.length; at++) {
        message[at] = (byte) (random.nextInt(3) == 0 ? random.nextInt(256) : random.nextInt(2));
      }
      message[0] = (byte) random.nextInt(TmeIndex.TME_INDEX_BASE_OBJECT + 2);
      message[1] = (byte) (random.nextBoolean() ? 0 : random.nextInt(CONTENT_FORMS + 1));
      try {
        callWith(message, 1, 0).close();
      } catch (PyException | ConversionException | IllegalStateException e) {
        assertFalse(e.getMessage().contains("panicked"), HexFormat.of().formatHex(message));
        refused++;
      }
    }

    assertTrue(refused > 0 && refused < 3000, refused + " refused");
    assertEquals("[1, 'a']", repr(List.of(1, "a")));
  }
}
