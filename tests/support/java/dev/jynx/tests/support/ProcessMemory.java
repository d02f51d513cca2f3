package dev.jynx.tests.support;

import dev.jynx.Python;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel says of this process's memory. Without {@code /proc}, Python asks it. */
public final class ProcessMemory {
  private static final String WINDOWS =
      """
      import ctypes
      # PROCESS_MEMORY_COUNTERS: two 32-bit fields, the peak working set, and the present one.
      counters = (ctypes.c_size_t * 9)(72)
      assert ctypes.windll.psapi.GetProcessMemoryInfo(ctypes.c_void_p(-1), counters, 72)
      VmHWM, VmRSS = counters[1] >> 10, counters[2] >> 10
      """;

  private static final String MACOS =
      """
      import os, resource, subprocess
      VmHWM = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
      VmRSS = int(subprocess.check_output(["/bin/ps", "-o", "rss=", "-p", str(os.getpid())]))
      """;

  private ProcessMemory() {}

  public static long residentKilobytes() throws IOException {
    return field("VmRSS");
  }

  public static long peakKilobytes() throws IOException {
    return field("VmHWM");
  }

  private static long field(String name) throws IOException {
    if (!Machine.IS_LINUX) {
      try (Python py = Python.start()) {
        py.exec(Machine.IS_WINDOWS ? WINDOWS : MACOS);
        return py.get(name).asLong();
      }
    }
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.replaceAll("(?s).*" + name + ":\\s*(\\d+).*", "$1"));
  }
}
