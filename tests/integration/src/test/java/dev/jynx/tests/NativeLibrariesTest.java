package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.RunPython;
import dev.jynx.tests.support.TestEnvironment;
import dev.jynx.tests.support.Threads;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.management.JMException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the native libraries come from. Each child prints the core that the kernel has mapped. */
class NativeLibrariesTest {
  private static final String IN_HOME =
      Machine.IS_WINDOWS
          ? "AppData/Local/jynx"
          : Machine.IS_MACOS ? "Library/Caches/jynx" : ".cache/jynx";
  private static final String CACHE_HOME = Machine.IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME";

  private Path directory;

  @BeforeEach
  void resolveDirectory(@TempDir Path temporary) throws IOException {
    directory = temporary.toRealPath();
  }

  private static ChildJvm jvm() {
    return ChildJvm.of(PrintCore.class).withoutEnv(CACHE_HOME);
  }

  private static void assertCoreIsUnder(Path expected, ChildJvm jvm) throws Exception {
    String core = jvm.output();
    assertTrue(core.startsWith(expected.toString()), core);
  }

  private Path copyOfLibraries(String glob) throws IOException {
    Path folder = Files.createDirectory(directory.resolve("native libs"));
    try (FileSystem jar = FileSystems.newFileSystem(TestEnvironment.jar());
        DirectoryStream<Path> libraries =
            Files.newDirectoryStream(jar.getPath(Machine.LIBRARIES), glob)) {
      for (Path library : libraries) {
        Files.copy(library, folder.resolve(library.getFileName().toString()));
      }
    }
    return folder;
  }

  private static Path openToAll(Path path) throws IOException {
    Files.createDirectories(path);
    if (!Machine.IS_WINDOWS) {
      return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwxrwx"));
    }
    AclFileAttributeView view = Files.getFileAttributeView(path, AclFileAttributeView.class);
    List<AclEntry> entries = new ArrayList<>(view.getAcl());
    entries.add(
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(everyone())
            .setPermissions(AclEntryPermission.values())
            .setFlags(AclEntryFlag.DIRECTORY_INHERIT, AclEntryFlag.FILE_INHERIT)
            .build());
    view.setAcl(entries);
    return path;
  }

  private static UserPrincipal everyone() throws IOException {
    return FileSystems.getDefault()
        .getUserPrincipalLookupService()
        .lookupPrincipalByName("Everyone");
  }

  private static void assertPrivate(Path path) throws IOException {
    if (Machine.IS_WINDOWS) {
      for (AclEntry entry : Files.getFileAttributeView(path, AclFileAttributeView.class).getAcl()) {
        assertNotEquals(everyone(), entry.principal());
      }
    } else {
      assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
    }
  }

  static final class PrintCore {
    public static void main(String[] arguments) throws JMException {
      RunPython.main(new String[] {"pass"});
      Machine.loadedLibraries("jynx_core_").forEach(System.out::println);
    }
  }

  @Test
  void librariesGoToAPrivateDirectoryInTheUsersCache() throws Exception {
    Path cache = directory.resolve(IN_HOME);
    assertCoreIsUnder(cache, jvm().property("user.home", directory));
    assertPrivate(cache);
  }

  @Test
  void theSystemsVariableForCachesIsHonoured() throws Exception {
    assertCoreIsUnder(directory.resolve("jynx"), jvm().env(CACHE_HOME, directory));
  }

  @Test
  void aCacheThatJynxMakesInAnOpenDirectoryIsPrivate() throws Exception {
    Path cache = openToAll(directory.resolve("open")).resolve("cache");
    assertCoreIsUnder(cache, jvm().property("jynx.cache.path", cache));
    assertPrivate(cache);
  }

  @Test
  void withoutAHomeTheTemporaryDirectoryServes() throws Exception {
    Path home = directory.resolve("missing");
    assertCoreIsUnder(
        directory.resolve("jynx-"),
        jvm().property("user.home", home).property("java.io.tmpdir", directory));
    assertFalse(Files.exists(home));
  }

  @Test
  void directoriesThatOthersCanWriteArePassedOver() throws Exception {
    Path inHome = openToAll(directory.resolve(IN_HOME));
    Object user =
        Machine.IS_WINDOWS
            ? Integer.toHexString(System.getProperty("user.name").hashCode())
            : Files.getAttribute(directory, "unix:uid");
    Path inTemp = openToAll(directory.resolve("jynx-" + user));

    ChildJvm jvm = jvm().property("user.home", directory).property("java.io.tmpdir", directory);
    assertCoreIsUnder(directory.resolve("jynx-"), jvm.env("ProgramData", directory));

    assertArrayEquals(new String[0], inHome.toFile().list());
    assertArrayEquals(new String[0], inTemp.toFile().list());
  }

  @Test
  void aConfiguredCacheThatOthersCanWriteIsRefused() throws Exception {
    Path cache = openToAll(directory.resolve("cache"));
    assertContains(
        jvm().property("jynx.cache.path", cache).output(),
        RunPython.REFUSED,
        cache,
        "other users can write");
  }

  @Test
  void jvmsThatStartTogetherShareOneExtraction() throws Exception {
    List<String> cores =
        Threads.inParallel(4, index -> jvm().property("jynx.cache.path", directory).output());

    // The kernel marks a mapped file that a slower JVM has since replaced with its own copy.
    Set<String> distinct =
        cores.stream().map(core -> core.replace(" (deleted)", "")).collect(Collectors.toSet());
    assertEquals(1, distinct.size(), cores::toString);
    Path core = Path.of(distinct.iterator().next());
    assertEquals(
        Set.of(System.mapLibraryName("jynx_loader"), core.getFileName().toString(), "bytecode"),
        Set.of(core.getParent().toFile().list()));
  }

  @Test
  void anApplicationsOwnFolderNeedsNoWritableDirectory() throws Exception {
    Path folder = copyOfLibraries("*jynx*");
    Path unusable = Files.createFile(directory.resolve("file"));
    assertCoreIsUnder(
        folder, jvm().property("jynx.library.path", folder).property("jynx.cache.path", unusable));
  }

  @Test
  void aMissingCoreIsNamed() throws Exception {
    Path folder = copyOfLibraries("*loader*");
    assertContains(
        jvm().property("jynx.library.path", folder).output(),
        RunPython.REFUSED,
        folder,
        "jynx_core_3.");
  }

  @Test
  void aDamagedCoreIsAnException() throws Exception {
    ChildJvm jvm = jvm().property("jynx.cache.path", directory);
    Path core = Files.writeString(Path.of(jvm.output()), "not a library");
    assertContains(jvm.output(), RunPython.REFUSED, core, "Delete it");
  }

  @Test
  void theJarWorksFromAPathThatUrlsMustEscape() throws Exception {
    Path jar = Files.copy(TestEnvironment.jar(), directory.resolve("my jynx 100%.jar"));
    assertCoreIsUnder(directory, jvm().jar(jar).property("jynx.cache.path", directory));
  }
}
