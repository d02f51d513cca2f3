package dev.jynx.tests.process;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.tests.support.Subprocess;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Python has the locale that it has under {@code python}, and Java keeps its own. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows takes no locale from the environment")
class LocaleTest {
  @TempDir Path directory;

  @Test
  void aGermanLocaleChangesNothingUntilPythonAsksForIt() throws Exception {
    assumeTrue(Files.exists(Path.of("/usr/share/i18n/locales/de_DE")), "needs glibc's locales");
    Subprocess.in(directory, "localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8").output();
    Script script =
        Script.of(
            directory,
            """
            import ctypes, datetime, locale
            from java.util import Locale
            atof = ctypes.CDLL(None).atof
            atof.restype = ctypes.c_double
            print(datetime.datetime.strptime("01/Oct/2026", "%d/%b/%Y").month, atof(b"1.5"))
            print(locale.getlocale(), Locale.getDefault())
            locale.setlocale(locale.LC_ALL, "")
            print(locale.str(1.5))
            """);

    String output =
        script
            .embedded()
            .env("LOCPATH", directory)
            .withoutEnv("LC_ALL")
            .withoutEnv("LC_CTYPE")
            .env("LANG", "de_DE.UTF-8")
            .output();

    assertEquals("10 1.5\n('de_DE', 'UTF-8') de_DE\n1,5", output);
  }

  @ParameterizedTest
  @CsvSource({"LANG, ''", "LANG, xx_XX.UTF-8", "LC_ALL, C"})
  void withoutALocaleTextIsUtf8(String variable, String value) throws Exception {
    Script script =
        Script.of(
            directory,
            """
            import locale, sys
            print("中文", locale.setlocale(locale.LC_CTYPE), sys.getfilesystemencoding())
            print("😀", file=sys.stderr)
            """);
    var expected = script.python().env("LC_ALL", "").env("LC_CTYPE", "").env(variable, value).run();

    assertEquals(
        expected,
        script.embedded().env("LC_ALL", "").env("LC_CTYPE", "").env(variable, value).run());
    assertEquals(
        expected,
        script.commandLine().env("LC_ALL", "").env("LC_CTYPE", "").env(variable, value).run());
  }
}
