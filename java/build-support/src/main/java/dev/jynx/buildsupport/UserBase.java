package dev.jynx.buildsupport;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that a distribution's {@code python} folder needs beside the packages. */
final class UserBase {
  private UserBase() {}

  /** The user site differs on Linux, in a macOS framework and on Windows. Each gets a pointer. */
  static void write(Packages packages, Path base) throws IOException {
    Files.createDirectories(base);
    Files.writeString(base.resolve("describe.py"), Resources.text("describe.py"));
    String abi = packages.abi();
    for (String parent :
        List.of("lib/python" + abi, "lib/python", "Python" + abi.replace(".", ""))) {
      String site = parent + "/site-packages";
      Files.write(
          Files.createDirectories(base.resolve(site)).resolve("jynx.pth"),
          packages.folders().stream()
              .filter(folder -> !folder.equals(site))
              .map(folder -> "import site; site.addsitedir(site.getuserbase() + '/" + folder + "')")
              .toList());
    }
  }
}
