package jynx.buildlogic

import groovy.transform.Immutable
import org.gradle.api.GradleException

/** An operating system and a processor that native libraries are built for. */
@Immutable
class Platform implements Serializable {
    /** The oldest systems that a library of -Pplatforms loads on. */
    static final String OLDEST_GLIBC = '2.17'
    static final String OLDEST_MACOS = '11.0'

    static final List<Platform> SUPPORTED = [
        new Platform('linux', 'x86_64'),
        new Platform('linux', 'aarch64'),
        new Platform('windows', 'x86_64'),
        new Platform('macos', 'aarch64'),
        new Platform('macos', 'x86_64'),
    ].asImmutable()

    String system
    String processor

    /** The machine that runs the build. */
    static Platform host() {
        String os = System.getProperty('os.name').toLowerCase(Locale.ROOT).replace(' ', '')
        String arch = System.getProperty('os.arch')
        new Platform(
                os.startsWith('windows') ? 'windows' : os.startsWith('mac') ? 'macos' : os,
                arch == 'amd64' ? 'x86_64' : arch)
    }

    /** Reads the value of -Pplatforms. */
    static List<Platform> parse(String list) {
        list == 'all' ? SUPPORTED : list.tokenize(', ').unique().collect { String name ->
            Platform found = SUPPORTED.find { it.name == name }
            if (found == null) {
                throw new GradleException(
                        "-Pplatforms has no platform $name. Give \"all\", or some of ${SUPPORTED*.name.join(', ')}.")
            }
            found
        }
    }

    /** The folder under dev/jynx/native that holds its libraries, as "linux-x86_64". */
    String getName() {
        "$system-$processor"
    }

    String getRustTarget() {
        "$processor-${[linux: 'unknown-linux-gnu', windows: 'pc-windows-gnullvm', macos: 'apple-darwin'][system]}"
    }

    /** Its part of a wheel's name. On Linux, a wheel that is not portable says nothing of glibc. */
    String wheelTag(boolean portable) {
        switch (system) {
            case 'windows': return 'win_amd64'
            case 'macos': return "macosx_${OLDEST_MACOS.replace('.', '_')}_${processor.replace('aarch64', 'arm64')}"
            default: return "${portable ? "manylinux_${OLDEST_GLIBC.replace('.', '_')}" : system}_$processor"
        }
    }

    /** The file name of the shared library called {@code library}. */
    String libraryFile(String library) {
        system == 'windows' ? "${library}.dll" : "lib${library}.${system == 'macos' ? 'dylib' : 'so'}"
    }
}
