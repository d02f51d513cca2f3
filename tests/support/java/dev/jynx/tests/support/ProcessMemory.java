package dev.jynx.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel says of this process's memory. */
public final class ProcessMemory {
  private ProcessMemory() {}

  public static long residentKilobytes() throws IOException {
    return field("VmRSS");
  }

  public static long peakKilobytes() throws IOException {
    return field("VmHWM");
  }

  private static long field(String name) throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.replaceAll("(?s).*" + name + ":\\s*(\\d+).*", "$1"));
  }
}
