package dev.jynx.tests.plugins;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a plugin's collection does wrong, a write reaches Java or something throws. */
@InProcessOnly("a worker has no plugins")
class CollectionFaultsTest extends PythonTestBase {
  private final Rack rack = new Rack("a", "b");

  @BeforeAll
  static void load() {
    try (Python py = Python.start()) {
      py.exec(
          """
          import sys
          class Rack:
              is_broken = False
              def __init__(self): self.slots = []
              def load(self, items): self.slots[:] = items
          racks = sys.modules['racks'] = type(sys)('racks')
          racks.Rack = Rack
          """);
      TypeMap.loadPlugin(Libraries.fixture("racks"));
    }
  }

  @BeforeEach
  void behave() {
    py.exec("import racks");
    order("");
  }

  private void order(String mistake) {
    py.eval("lambda text: setattr(racks, 'order', lambda: text)").call(mistake);
  }

  @Test
  void aClassThatIsWrittenInPythonIsWrittenBackAndFollowsJava() {
    py.set("rack", rack);
    py.exec("rack.slots.insert(0, 'c')");
    assertEquals(List.of("c", "a", "b"), rack.slots);
    rack.slots.remove("a");
    assertPython("type(rack) is racks.Rack and rack.slots == ['c', 'b']");
  }

  @Test
  void aJavaCollectionThatDropsItemsIsRestoredAndTheCallThrows() {
    PyObject overfill = py.eval("lambda rack: rack.load('vwxyz')");
    Exception refusal = assertThrows(ConversionException.class, () -> overfill.call(rack));
    assertContains(refusal.getMessage(), "is left as it was", "does not keep all the items");
    assertEquals(List.of("a", "b"), rack.slots);
  }

  @ParameterizedTest
  @CsvSource({
    "make another type, made a collection of another type",
    "leave it empty, does not take all 2 items",
    "write nothing, must write exactly one part"
  })
  void aMistakeThrowsAndLeavesJavasItems(String mistake, String message) {
    order(mistake);
    PyObject add = py.eval("lambda rack: rack.slots.append('c')");
    assertContains(
        assertThrows(RuntimeException.class, () -> add.call(rack)).getMessage(), message);
    assertEquals(List.of("a", "b"), rack.slots);
  }

  @Test
  void aKeptOneWhoseCheckFailsStopsNoOperationOncePythonHasLetGo() {
    py.eval("lambda rack: globals().update(kept=rack)").call(rack);
    assertRaises("SystemError", () -> py.exec("kept.is_broken = True"));
    assertRaises("SystemError", () -> py.exec("del kept"));
    assertEquals(2, py.eval("1 + 1").asLong());
  }

  @Test
  void theFunctionsOfATypeThatIsWrittenInCMayNotRunPythonCode() {
    String message = assertRaises("SystemError", () -> repr(new Rack.Tray())).getMessage();
    assertContains(message, "The plugin for Tray may not run Python code");
  }
}
