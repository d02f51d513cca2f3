package dev.jynx.buildsupport;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** An application's scripts for sh and for Windows. */
public record StartScripts(Path shell, Path batch) {
  /**
   * Writes plain ones, which start Java with the jars in the {@code lib} folder beside theirs.
   *
   * @param jars their names, in the order of the class path
   * @param mainClass or empty, to run the first jar as {@code java -jar} does
   */
  public void write(List<String> jars, String mainClass) throws IOException {
    Files.createDirectories(shell.getParent());
    write(shell, "launch.sh", StartScripts::shellSetting, "\n", jars, mainClass, ":");
    write(batch, "launch.bat", StartScripts::batchSetting, "\r\n", jars, mainClass, ";");
    shell.toFile().setExecutable(true, false);
  }

  private static void write(
      Path script,
      String resource,
      BinaryOperator<String> setting,
      String lineEnd,
      List<String> jars,
      String mainClass,
      String separator)
      throws IOException {
    List<String> lines = new ArrayList<>(Resources.text(resource).lines().toList());
    lines.add(2, setting.apply("jynx_jars", String.join(separator, jars)));
    lines.add(2, setting.apply("jynx_main", mainClass));
    Files.writeString(script, String.join(lineEnd, lines) + lineEnd);
  }

  /** Adds start.sh and start.bat to them, where they know their home and their JVM options. */
  public void addPython(Environment environment, boolean isModular) throws IOException {
    Environment.Stamp stamp = environment.stamp();
    Map<String, String> settings = new TreeMap<>();
    settings.put("jynx_abi", stamp.abi());
    settings.put("jynx_built_with", stamp.executable());
    settings.put("jynx_platform", stamp.platform());
    settings.put("jynx_option", Jynx.nativeAccess(isModular));
    extend(
        shell,
        "DEFAULT_JVM_OPTS=",
        addition(settings, StartScripts::shellSetting, "start.sh"),
        "\n");
    extend(
        batch,
        "set DEFAULT_JVM_OPTS=",
        addition(settings, StartScripts::batchSetting, "start.bat"),
        "\r\n");
  }

  private static String shellSetting(String name, String value) {
    return name + "='" + value.replace("'", "'\\''") + "'";
  }

  private static String batchSetting(String name, String value) {
    return "set \"" + name + "=" + value.replace("%", "%%") + "\"";
  }

  private static List<String> addition(
      Map<String, String> settings, BinaryOperator<String> setting, String resource) {
    List<String> lines = new ArrayList<>(List.of(""));
    settings.forEach((name, value) -> lines.add(setting.apply(name, value)));
    lines.addAll(Resources.text(resource).lines().toList());
    return lines;
  }

  private static void extend(Path script, String anchor, List<String> addition, String lineEnd)
      throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(script));
    int place = lines.stream().map(line -> line.startsWith(anchor)).toList().indexOf(true);
    if (place < 0) {
      throw new BuildFailure(
          "Jynx cannot add Python to " + script + ", which has no line that starts with " + anchor);
    }
    lines.addAll(place + 1, addition);
    // A script that drops its variables as it starts Java would drop Python's too.
    lines.replaceAll(line -> line.replace("endlocal & \"%JAVA_EXE%\"", "\"%JAVA_EXE%\""));
    Files.writeString(script, String.join(lineEnd, lines) + lineEnd);
  }
}
