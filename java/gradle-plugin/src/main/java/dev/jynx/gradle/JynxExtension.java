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

  /** A version to fetch from conda-forge, such as {@code 3.12}, in place of the machine's. */
  Property<String> getPythonVersion();

  /** The address of a mirror of conda-forge. */
  Property<String> getPythonChannel();

  /** Whether the distribution includes Python, which is then a fetched one. */
  Property<Boolean> getIncludePython();

  /** Either {@code uv} or {@code pip}. The default is uv if it is on PATH. */
  Property<String> getInstaller();

  /** Where the installed versions are recorded. The default is {@code jynx.lock}. */
  RegularFileProperty getLockFile();

  /** The modules of {@code src/main/python} that get a Java interface, as import names them. */
  ListProperty<String> getInterfaces();

  /** The Java package of those interfaces. The default is the project's group. */
  Property<String> getInterfacePackage();

  /** What Python's tests need beside pytest, such as {@code pytest-cov}. It is not shipped. */
  ListProperty<String> getTestPackages();

  /** Further arguments for pytest. */
  ListProperty<String> getPytestArguments();
}
