package dev.jynx.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.jvm.application.tasks.CreateStartScripts;

/** Adds start.sh and start.bat to the start scripts, once they know their home and JVM options. */
final class StartScripts implements Action<Task> {
  private final Provider<RegularFile> stamp;

  StartScripts(Provider<RegularFile> stamp) {
    this.stamp = stamp;
  }

  @Override
  public void execute(Task task) {
    CreateStartScripts scripts = (CreateStartScripts) task;
    try {
      List<String> environment = Files.readAllLines(stamp.get().getAsFile().toPath());
      Map<String, String> settings = new TreeMap<>();
      settings.put("jynx_abi", environment.get(0));
      settings.put("jynx_built_with", environment.get(1));
      settings.put("jynx_platform", environment.get(2));
      settings.put("jynx_option", ForkedJvm.nativeAccess(scripts.getMainModule().isPresent()));
      extend(
          scripts.getUnixScript(),
          "DEFAULT_JVM_OPTS=",
          addition(settings, StartScripts::shellSetting, "start.sh"),
          "\n");
      extend(
          scripts.getWindowsScript(),
          "set DEFAULT_JVM_OPTS=",
          addition(settings, StartScripts::batchSetting, "start.bat"),
          "\r\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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

  private static void extend(File script, String anchor, List<String> addition, String lineEnd)
      throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(script.toPath()));
    int place = lines.stream().map(line -> line.startsWith(anchor)).toList().indexOf(true);
    if (place < 0) {
      throw new GradleException(
          "Jynx cannot add Python to " + script + ", which has no line that starts with " + anchor);
    }
    lines.addAll(place + 1, addition);
    // A script that drops its variables as it starts Java would drop Python's too.
    lines.replaceAll(line -> line.replace("endlocal & \"%JAVA_EXE%\"", "\"%JAVA_EXE%\""));
    Files.writeString(script.toPath(), String.join(lineEnd, lines) + lineEnd);
  }
}
