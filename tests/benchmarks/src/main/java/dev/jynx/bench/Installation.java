package dev.jynx.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A bridge that is ready to run: what a JVM needs in order to use it. */
record Installation(List<Path> classPath, List<String> jvmArguments, Map<String, ?> environment) {
  private static final Path HARNESS = Workspace.locationOf(Installation.class);
  private static final Path JAVAC = Workspace.JAVA_HOME.resolve("bin/javac");

  /** Fetches a peer, if that has not been done, and compiles its adapter. */
  static Installation of(Bridge bridge) throws Command.Failure, IOException, InterruptedException {
    if (bridge == Bridge.JYNX) {
      return new Installation(
          paths("java.class.path"), List.of(), Map.of("PYTHONPATH", Workspace.PYTHON_SOURCES));
    }
    Path home = Workspace.PEERS.resolve(bridge.id() + "-" + bridge.version);
    if (bridge == Bridge.GRAALPY) {
      return new Installation(
          withAdapter(bridge, home, paths("bench.graalpy.path")),
          List.of(),
          Map.of("PYTHONPATH", Workspace.PYTHON_SOURCES));
    }
    Path packages = home.resolve("packages");
    Path complete = home.resolve("complete");
    if (!Files.exists(complete)) {
      System.err.println("Installing " + bridge.requirement());
      pip(bridge, "install", "--upgrade", "--target", packages);
      if (bridge == Bridge.JPY) {
        compileJpy(home);
      }
      Files.createFile(complete);
    }
    return switch (bridge) {
      case JEP ->
          embedding(
              bridge,
              home,
              find(packages.resolve("jep"), "jep-*.jar"),
              "-Djava.library.path=" + packages.resolve("jep"));
      case JPY ->
          embedding(
              bridge,
              home,
              home.resolve("classes"),
              "-Djpy.jpyLib=" + find(packages, "jpy.*.so"),
              "-Djpy.jdlLib=" + find(packages, "jdl.*.so"));
      case PEMJA -> {
        if (!Files.isRegularFile(Workspace.PEMJA_JAR)) {
          throw new IOException("the build could not download its jar");
        }
        yield embedding(bridge, home, Workspace.PEMJA_JAR);
      }
      case PY4J ->
          new Installation(
              withAdapter(bridge, home, List.of(find(packages.resolve("share/py4j"), "py4j*.jar"))),
              List.of(),
              Map.of("PYTHONPATH", pythonPath(home)));
      default ->
          new Installation(List.of(HARNESS), List.of(), Map.of("PYTHONPATH", pythonPath(home)));
    };
  }

  /** These peers need libpython preloaded and the virtual environment activated. */
  private static Installation embedding(
      Bridge bridge, Path home, Path library, String... jvmArguments)
      throws Command.Failure, IOException, InterruptedException {
    String path =
        Command.pathList(List.of(Workspace.PYTHON.resolveSibling(""), System.getenv("PATH")));
    return new Installation(
        withAdapter(bridge, home, List.of(library)),
        List.of(jvmArguments),
        Map.of("LD_PRELOAD", Workspace.LIBPYTHON, "PATH", path, "PYTHONPATH", pythonPath(home)));
  }

  /** Compiles a peer's adapter, and returns the whole class path. */
  private static List<Path> withAdapter(Bridge bridge, Path home, List<Path> libraries)
      throws Command.Failure, IOException, InterruptedException {
    Path adapter = Files.createDirectories(home.resolve("adapter"));
    List<Path> classPath = Stream.concat(Stream.of(HARNESS, adapter), libraries.stream()).toList();
    new Command(JAVAC, "--release", 17, "-Xlint:all", "-Werror", "-proc:none", "-d", adapter)
        .with(List.of("-cp", Command.pathList(classPath)))
        .with(List.of(Workspace.ADAPTER_SOURCES.resolve(bridge.adapterName() + ".java")))
        .run(bridge.id() + "-adapter");
    return classPath;
  }

  private static List<Path> paths(String property) {
    return Stream.of(System.getProperty(property).split(File.pathSeparator)).map(Path::of).toList();
  }

  private static String pythonPath(Path home) {
    return Command.pathList(List.of(Workspace.PYTHON_SOURCES, home.resolve("packages")));
  }

  /** jpy's wheel has no Java classes, but its source distribution has their sources. */
  private static void compileJpy(Path home)
      throws Command.Failure, IOException, InterruptedException {
    pip(Bridge.JPY, "download", "--no-deps", "--no-binary", "jpy", "--dest", home);
    new Command("tar", "-xzf", find(home, "jpy-*.tar.gz"), "-C", home).run("jpy-unpack");
    try (Stream<Path> files =
        Files.walk(home.resolve("jpy-" + Bridge.JPY.version + "/src/main/java"))) {
      new Command(JAVAC, "--release", 17, "-encoding", "UTF-8", "-d", home.resolve("classes"))
          .with(files.filter(file -> file.toString().endsWith(".java")).toList())
          .run("jpy-compile");
    }
  }

  /**
   * Builds without isolation, because Jep supports NumPy only if it sees NumPy while it compiles.
   */
  private static void pip(Bridge bridge, String verb, Object... options)
      throws Command.Failure, IOException, InterruptedException {
    new Command(
            Workspace.PYTHON,
            "-m",
            "pip",
            verb,
            "--no-build-isolation",
            "--no-cache-dir",
            bridge.requirement())
        .with(List.of(options))
        .environment(Map.of("JAVA_HOME", Workspace.JAVA_HOME))
        .run(bridge.id() + "-" + verb);
  }

  private static Path find(Path folder, String glob) throws IOException {
    try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, glob)) {
      var first = matches.iterator();
      if (first.hasNext()) {
        return first.next();
      }
    }
    throw new NoSuchFileException(folder.resolve(glob).toString());
  }
}
