package dev.jynx.scoring;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.TestEnvironment;
import org.junit.jupiter.api.Test;

class IrisScoringTest {
  /** The flowers are rows 1, 73 and 136 of Fisher's table, which gives their species. */
  @Test
  void theExampleTellsEachFlowersSpecies() throws Exception {
    String sources = TestEnvironment.root().resolve("examples/scoring/src/main/python").toString();
    assertEquals(
        """
        a is surely SETOSA
        b is probably VERSICOLOR
        c is surely VIRGINICA\
        """,
        ChildJvm.of(IrisScoring.class, sources).output().strip());
  }
}
