package jynx.buildlogic

import org.gradle.api.GradleException

/** Where the machine that runs the build keeps its programs. */
final class Host {
    static boolean isWindows() {
        Platform.host().system == 'windows'
    }

    /** The file name of the program called {@code name}. */
    static String programFile(String name) {
        windows && !name.endsWith('.exe') ? "${name}.exe" : name
    }

    /** A program's path inside a virtual environment. */
    static String inVenv(String name) {
        "${windows ? 'Scripts' : 'bin'}/${programFile(name)}"
    }

    /**
     * Finds a program on the caller's PATH. Left to itself, a Gradle daemon would search the PATH
     * that it was started with.
     */
    static String program(String name, String advice) {
        File found = System.getenv('PATH').tokenize(File.pathSeparator)
                .collect { new File(it, programFile(name)) }
                .find { it.isFile() && it.canExecute() }
        if (found == null) {
            throw new GradleException("There is no $name on PATH. $advice")
        }
        found.path
    }
}
