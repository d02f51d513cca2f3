package dev.jynx.service;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.http.HttpResponse;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class ServiceTest {
  private static Client client;

  @BeforeAll
  static void start() {
    client = new Client();
  }

  @AfterAll
  static void stop() {
    client.close();
    assertEquals(0, ProcessHandle.current().descendants().count());
  }

  private static double similarity(String first, String second) throws Exception {
    float[] one = client.embed(first);
    float[] other = client.embed(second);
    assertEquals(384, one.length);
    return IntStream.range(0, one.length).mapToDouble(i -> one[i] * other[i]).sum();
  }

  @Test
  void sentencesOfOneMeaningAreNearerThanOthers() throws Exception {
    String sentence = "The parcel arrives tomorrow.";
    assertEquals(1, similarity(sentence, sentence), 1e-5);
    assertTrue(
        similarity(sentence, "Your package will be delivered in a day.")
            > 0.3 + similarity(sentence, "Cats sleep on warm stones."));
    assertEquals(384, client.embed("long ".repeat(10_000)).length);
  }

  @Test
  void noScriptSeesWhatAnotherHasChanged() throws Exception {
    String price = "result = str(decimal.Decimal(10) / 3)[:6]";
    assertEquals(
        "\"3.3\"", client.run("import decimal; decimal.getcontext().prec = 2\n" + price).body());
    assertEquals("\"3.3333\"", client.run("import decimal\n" + price).body());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "import time; time.sleep(99)|504|within 2000 ms",
        "sum(range(10**15))|504|its worker was ended",
        "import ctypes; ctypes.string_at(8)|500|SIGSEGV",
        "kept = [b'x' * 2**20 for _ in range(2000)]|500|memory limit",
        "1 / 0|422|ZeroDivisionError"
      })
  void aBadScriptIsAnsweredAndTheServiceGoesOn(String script, int status, String reason)
      throws Exception {
    HttpResponse<String> response = client.run(script);
    assertEquals(status, response.statusCode());
    assertTrue(response.body().contains(reason), response::body);
    assertEquals("[1, 2]", client.run("result = [1, 2]").body());
  }
}
