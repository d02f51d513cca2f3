package dev.jynx.gradle;

import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code jynx} block of a build. */
public interface JynxExtension {
  /** What to install, as pip names it: {@code numpy} or {@code pandas>=2}. */
  ListProperty<String> getPackages();

  /** A requirements file, to install as well. */
  RegularFileProperty getRequirements();

  /** A command on PATH, or a path. The default is JYNX_PYTHON, else the Python on PATH. */
  Property<String> getPython();

  /** Either {@code uv} or {@code pip}. The default is uv if it is on PATH. */
  Property<String> getInstaller();

  /** Where the installed versions are recorded. The default is {@code jynx.lock}. */
  RegularFileProperty getLockFile();

  /** The modules of {@code src/main/python} that get a Java interface, as import names them. */
  ListProperty<String> getInterfaces();

  /** The Java package of those interfaces. The default is the project's group. */
  Property<String> getInterfacePackage();
}
