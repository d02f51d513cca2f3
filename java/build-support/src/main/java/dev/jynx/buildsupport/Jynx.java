package dev.jynx.buildsupport;

/** What a build must know of the Jynx that it belongs to. */
public final class Jynx {
  private Jynx() {}

  /** That of the plugins, and of the jar. */
  public static String version() {
    return Resources.text("version").strip();
  }

  /** From JDK 24 on, a program that loads native code without this is warned. */
  public static String nativeAccess(boolean isModular) {
    return "--enable-native-access=" + (isModular ? "dev.jynx" : "ALL-UNNAMED");
  }

  /** The version that Jynx was built with, which every jar has a core for. */
  static String defaultPython() {
    return Resources.text("default-python").strip();
  }
}
