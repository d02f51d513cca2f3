package jynx.buildlogic

import org.gradle.api.GradleException

/** What the build needs to know about the machine that it runs on. */
final class Host {
    /** The folder under dev/jynx/native that holds this machine's libraries, as "linux-x86_64". */
    static String platform() {
        String os = System.getProperty('os.name').toLowerCase(Locale.ROOT).replace(' ', '')
        String arch = System.getProperty('os.arch')
        "$os-${arch == 'amd64' ? 'x86_64' : arch}"
    }

    /** The file name of the shared library called {@code name}. */
    static String libraryFile(String name) {
        System.mapLibraryName(name)
    }

    /**
     * Finds a program on the caller's PATH. Left to itself, a Gradle daemon would search the PATH
     * that it was started with.
     */
    static String program(String name, String advice) {
        File found = System.getenv('PATH').tokenize(File.pathSeparator)
                .collect { new File(it, name) }
                .find { it.isFile() && it.canExecute() }
        if (found == null) {
            throw new GradleException("There is no $name on PATH. $advice")
        }
        found.path
    }
}
