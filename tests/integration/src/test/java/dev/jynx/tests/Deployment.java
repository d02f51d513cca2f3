package dev.jynx.tests;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** What an application server does with an application that brings its own Jynx. */
final class Deployment {
  private Deployment() {}

  /** Runs the application in a new class loader, and returns that, still open. */
  static URLClassLoader run(Class<? extends Runnable> application, Path jar) throws Exception {
    URL classes = application.getProtectionDomain().getCodeSource().getLocation();
    URL[] path = {classes, jar.toUri().toURL()};
    URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
    ((Runnable) loader.loadClass(application.getName()).getConstructor().newInstance()).run();
    return loader;
  }
}
