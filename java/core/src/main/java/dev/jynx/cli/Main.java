package dev.jynx.cli;

import dev.jynx.PluginException;
import dev.jynx.PythonStartException;
import dev.jynx.TypeMap;
import dev.jynx.internal.start.Diagnosis;
import dev.jynx.internal.start.MainThread;
import java.nio.file.Path;
import java.util.List;

/** Runs Python as {@code python} does, inside this JVM. */
public final class Main {
  private static final int FAILED = 1;
  private static final int USAGE_ERROR = 2;

  private static final String USAGE =
      """
      Usage: java [-Djynx.python=PYTHON] -jar jynx.jar [WHAT] [ARGUMENT...]

        (nothing)      read and run statements one at a time
        SCRIPT         run a file, or a directory or zip file that has a __main__.py
        -c CODE        run the code
        -m MODULE      run a module
        -              run standard input as a script
        doctor         show the Python and libpython that Jynx finds, and what is wrong
        types [PLUGIN] list the type registry, with the entries of any plugins
        -V, --version  print Jynx's version
        -h, --help     print this text
      """;

  private Main() {}

  /** Ends the JVM with the status that {@code python} would exit with. */
  public static void main(String[] arguments) throws InterruptedException {
    Thread program =
        MainThread.create(
            new Runnable() {
              @Override
              public void run() {
                System.exit(runOrExplain(List.of(arguments)));
              }
            });
    program.start();
    program.join();
    // It has thrown, and the JVM has printed why.
    System.exit(FAILED);
  }

  private static int runOrExplain(List<String> arguments) {
    try {
      return run(arguments);
    } catch (PythonStartException | PluginException e) {
      System.err.println("jynx: " + e.getMessage());
      return FAILED;
    }
  }

  private static int run(List<String> arguments) {
    if (arguments.isEmpty()) {
      return new Session().interact();
    }
    String first = arguments.get(0);
    List<String> rest = arguments.subList(1, arguments.size());
    return switch (first) {
      case "-h", "--help" -> print(USAGE);
      case "-V", "--version" -> print("Jynx " + Diagnosis.version() + "\n");
      case "doctor" -> rest.isEmpty() ? Doctor.examine() : refuse("doctor takes no arguments");
      case "types" -> printTypes(rest);
      case "-c", "-m" ->
          rest.isEmpty() ? refuse(first + " needs an argument") : new Session().run(first, rest);
      case "-" -> new Session().run(first, arguments);
      default ->
          first.startsWith("-")
              ? refuse("unknown option " + first)
              : new Session().run("script", arguments);
    };
  }

  private static int printTypes(List<String> plugins) {
    for (String plugin : plugins) {
      TypeMap.loadPlugin(Path.of(plugin));
    }
    return print(TypeTable.text());
  }

  private static int print(String text) {
    System.out.print(text);
    return 0;
  }

  private static int refuse(String reason) {
    System.err.print("jynx: " + reason + "\n\n" + USAGE);
    return USAGE_ERROR;
  }
}
