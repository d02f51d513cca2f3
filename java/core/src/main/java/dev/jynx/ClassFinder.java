package dev.jynx;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/** Finds classes and packages by name, without scanning the class path for them. */
final class ClassFinder {
  private static final List<Class<?>> PRIMITIVES =
      List.of(
          boolean.class,
          byte.class,
          short.class,
          char.class,
          int.class,
          long.class,
          float.class,
          double.class);

  /** The packages that asking each loader for a directory does not find. */
  private static final Map<ClassLoader, Set<String>> UNLISTED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private ClassFinder() {}

  static ClassLoader loaderOf(Namespace namespace) {
    ClassLoader loader = namespace.classLoader;
    return loader != null ? loader : ClassLoader.getSystemClassLoader();
  }

  /** Takes binary names, names as source code has them, primitives, and arrays of those. */
  static @Nullable Class<?> find(ClassLoader loader, String name) {
    if (name.endsWith("[]")) {
      Class<?> component = find(loader, name.substring(0, name.length() - 2));
      return component == null ? null : component.arrayType();
    }
    for (Class<?> primitive : PRIMITIVES) {
      if (primitive.getName().equals(name)) {
        return primitive;
      }
    }
    Class<?> found = load(loader, name);
    int dot = name.lastIndexOf('.');
    return found != null || dot < 0
        ? found
        : find(loader, name.substring(0, dot) + '$' + name.substring(dot + 1));
  }

  static @Nullable Class<?> load(@Nullable ClassLoader loader, String binaryName) {
    try {
      return Class.forName(binaryName, false, loader);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }

  /** Whether a class has this name, or is in or below a package of this name. */
  static boolean has(ClassLoader loader, String name) throws IOException {
    if (isInModule(name) || isDefined(loader, name)) {
      return true;
    }
    String directory = name.replace('.', '/') + '/';
    for (URL found : Collections.list(loader.getResources(directory))) {
      if (hasClasses(found, directory)) {
        return true;
      }
    }
    return (name.indexOf('.') > 0 && find(loader, name) != null) || unlisted(loader).contains(name);
  }

  private static boolean isWithin(String packageName, String name) {
    return packageName.startsWith(name)
        && (packageName.length() == name.length() || packageName.charAt(name.length()) == '.');
  }

  private static boolean isInModule(String name) {
    for (Module module : ModuleLayer.boot().modules()) {
      for (String packageName : module.getPackages()) {
        if (isWithin(packageName, name)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A loader that makes its classes in memory has no directories. */
  private static boolean isDefined(@Nullable ClassLoader loader, String name) {
    for (; loader != null; loader = loader.getParent()) {
      for (Package defined : loader.getDefinedPackages()) {
        if (isWithin(defined.getName(), name)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A directory of resources must not pass for a Python module that is not installed. */
  private static boolean hasClasses(URL found, String directory) throws IOException {
    if (found.getProtocol().equals("file")) {
      try (Stream<Path> files = Files.walk(pathOf(found))) {
        return files.anyMatch(file -> file.toString().endsWith(".class"));
      }
    } else if (found.getProtocol().equals("jar")
        && found.openConnection() instanceof JarURLConnection connection) {
      connection.setUseCaches(false);
      String prefix = Objects.requireNonNullElse(connection.getEntryName(), directory);
      try (JarFile jar = connection.getJarFile()) {
        return classFiles(jar).anyMatch(file -> file.startsWith(prefix));
      }
    }
    return true;
  }

  private static Stream<String> classFiles(JarFile jar) {
    return jar.stream().map(ZipEntry::getName).filter(file -> file.endsWith(".class"));
  }

  private static Path pathOf(URL file) {
    try {
      return Path.of(file.toURI());
    } catch (URISyntaxException | IllegalArgumentException unescaped) {
      return Path.of(file.getPath());
    }
  }

  private static Set<String> unlisted(ClassLoader loader) {
    Set<String> packages = UNLISTED.get(loader);
    if (packages == null) {
      packages = new HashSet<>();
      for (Path jar : jarsOf(loader)) {
        addUnlisted(jar, packages);
      }
      UNLISTED.put(loader, packages);
    }
    return packages;
  }

  private static List<Path> jarsOf(@Nullable ClassLoader loader) {
    List<Path> paths = new ArrayList<>();
    for (; loader != null; loader = loader.getParent()) {
      if (loader instanceof URLClassLoader urls) {
        Stream.of(urls.getURLs())
            .filter(url -> url.getProtocol().equals("file"))
            .forEach(url -> paths.add(pathOf(url)));
      } else if (loader == ClassLoader.getSystemClassLoader()) {
        for (String path :
            System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
          paths.add(Path.of(path));
        }
      }
    }
    paths.removeIf(path -> !Files.isRegularFile(path));
    return paths;
  }

  /** Some tools write jars with no entries for directories. Only those are read through. */
  private static void addUnlisted(Path path, Set<String> packages) {
    try (JarFile jar = new JarFile(path.toFile(), false)) {
      String first = classFiles(jar).filter(file -> file.contains("/")).findFirst().orElse(null);
      if (first != null && jar.getEntry(first.substring(0, first.indexOf('/') + 1)) == null) {
        for (String file : classFiles(jar).toList()) {
          for (int end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1)) {
            packages.add(file.substring(0, end).replace('/', '.'));
          }
        }
      }
    } catch (IOException unreadable) {
      Log.warn("Python cannot import the packages of " + path + ".", unreadable);
    }
  }
}
