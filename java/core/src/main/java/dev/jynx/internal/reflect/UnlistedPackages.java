package dev.jynx.internal.reflect;

import dev.jynx.internal.FileUrls;
import dev.jynx.internal.Log;
import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.WeakHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * The packages that asking a loader for a directory does not find, because some tools write jars
 * with no entries for directories. Only such jars are read through.
 */
final class UnlistedPackages {
  private static final Map<ClassLoader, Set<String>> KNOWN =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Set<String> packages = new HashSet<>();
  private final Set<String> visited = new HashSet<>();

  private UnlistedPackages() {}

  static Set<String> of(ClassLoader loader) throws IOException {
    Set<String> packages = KNOWN.get(loader);
    if (packages == null) {
      UnlistedPackages search = new UnlistedPackages();
      for (ClassLoader each = loader; each != null; each = each.getParent()) {
        search.visitLoader(each);
      }
      packages = search.packages;
      KNOWN.put(loader, packages);
    }
    return packages;
  }

  static Stream<String> classFiles(JarFile jar) {
    return jar.stream().map(ZipEntry::getName).filter(file -> file.endsWith(".class"));
  }

  private void visitLoader(ClassLoader loader) throws IOException {
    if (loader instanceof URLClassLoader listed) {
      for (URL url : listed.getURLs()) {
        visit(url);
      }
    } else if (loader == ClassLoader.getSystemClassLoader()) {
      for (String path : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
        // As for the JVM, a Class-Path is relative to where a symbolic link leads.
        visit(new File(path).getCanonicalFile().toURI().toURL());
      }
    } else if (loader != ClassLoader.getPlatformClassLoader()) {
      // Any other loader shows its jars only by what is in them.
      for (URL manifest : Collections.list(loader.getResources(JarFile.MANIFEST_NAME))) {
        if (manifest.getProtocol().equals("jar")) {
          visit(new URL(manifest, "../"));
        }
      }
    }
  }

  /** Takes a file, or a place within one, such as a nested jar of Spring Boot's. */
  private void visit(URL url) {
    String location = url.toString();
    if (!visited.add(location)) {
      return;
    }
    try {
      if (url.getProtocol().equals("file") && Files.isRegularFile(FileUrls.pathOf(url))) {
        try (JarFile jar = new JarFile(FileUrls.pathOf(url).toFile(), false)) {
          read(jar, "");
          followClassPath(url, jar.getManifest());
        }
      } else if ((location.startsWith("jar:file:") || location.startsWith("jar:nested:"))
          && url.openConnection() instanceof JarURLConnection connection) {
        connection.setUseCaches(false);
        try (JarFile jar = connection.getJarFile()) {
          read(jar, Objects.requireNonNullElse(connection.getEntryName(), ""));
        }
      }
    } catch (IOException | IllegalArgumentException unreadable) {
      Log.warn("Python cannot import the packages of " + location + ".", unreadable);
    }
  }

  private void followClassPath(URL jar, @Nullable Manifest manifest) {
    String classPath =
        manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
    StringTokenizer entries = new StringTokenizer(Objects.requireNonNullElse(classPath, ""));
    while (entries.hasMoreTokens()) {
      try {
        URL entry = new URL(jar, entries.nextToken());
        if (entry.getProtocol().equals("file")) {
          visit(entry);
        }
      } catch (MalformedURLException ignored) {
        // The JVM loads nothing from there either.
      }
    }
  }

  private void read(JarFile jar, String root) {
    String first = packagedClasses(jar, root).findFirst().orElse(null);
    if (first == null || isListed(jar, root, first)) {
      return;
    }
    for (String file : packagedClasses(jar, root).toList()) {
      for (int end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1)) {
        packages.add(file.substring(0, end).replace('/', '.'));
      }
    }
  }

  private static Stream<String> packagedClasses(JarFile jar, String root) {
    return classFiles(jar)
        .filter(file -> file.startsWith(root))
        .map(file -> file.substring(root.length()))
        .filter(file -> file.contains("/") && !file.startsWith("META-INF/"));
  }

  private static boolean isListed(JarFile jar, String root, String file) {
    for (int end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1)) {
      if (jar.getEntry(root + file.substring(0, end + 1)) == null) {
        return false;
      }
    }
    return true;
  }
}
