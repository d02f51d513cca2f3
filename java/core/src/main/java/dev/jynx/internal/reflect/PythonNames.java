package dev.jynx.internal.reflect;

import dev.jynx.PyName;
import java.lang.reflect.AnnotatedElement;
import java.util.Locale;
import java.util.regex.Pattern;

/** The two names that a Java member is looked for under in Python, which may be the same. */
public record PythonNames(String first, String second) {
  /** Before the capital of {@code topK} and of {@code l2Norm}, and inside {@code HTTPStatus}. */
  private static final Pattern WORD_START =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

  public static PythonNames of(AnnotatedElement member, String javaName) {
    PyName given = member.getAnnotation(PyName.class);
    if (given != null) {
      return new PythonNames(given.value(), given.value());
    }
    return new PythonNames(
        javaName, WORD_START.matcher(javaName).replaceAll("_").toLowerCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return first.equals(second) ? first : first + " or " + second;
  }
}
