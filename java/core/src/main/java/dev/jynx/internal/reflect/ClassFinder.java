package dev.jynx.internal.reflect;

import dev.jynx.internal.FileUrls;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds classes and packages by name, without scanning the class path for them. */
public final class ClassFinder {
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

  private ClassFinder() {}

  /** Takes binary names, names as source code has them, primitives, and arrays of those. */
  public static @Nullable Class<?> find(ClassLoader loader, String name) {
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

  public static @Nullable Class<?> load(@Nullable ClassLoader loader, String binaryName) {
    try {
      return Class.forName(binaryName, false, loader);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }

  /** Whether a class has this name, or is in or below a package of this name. */
  public static boolean has(ClassLoader loader, String name) throws IOException {
    if (isInModule(name) || isDefined(loader, name)) {
      return true;
    }
    String directory = name.replace('.', '/') + '/';
    for (URL found : Collections.list(loader.getResources(directory))) {
      if (hasClasses(found, directory)) {
        return true;
      }
    }
    return (name.indexOf('.') > 0 && find(loader, name) != null)
        || UnlistedPackages.of(loader).contains(name);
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
      try (Stream<Path> files = Files.walk(FileUrls.pathOf(found))) {
        return files.anyMatch(file -> file.toString().endsWith(".class"));
      }
    } else if (found.getProtocol().equals("jar")
        && found.openConnection() instanceof JarURLConnection connection) {
      connection.setUseCaches(false);
      String prefix = Objects.requireNonNullElse(connection.getEntryName(), directory);
      try (JarFile jar = connection.getJarFile()) {
        return UnlistedPackages.classFiles(jar).anyMatch(file -> file.startsWith(prefix));
      }
    }
    return true;
  }
}
