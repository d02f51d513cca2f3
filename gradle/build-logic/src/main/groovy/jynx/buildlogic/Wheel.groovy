package jynx.buildlogic

import java.security.MessageDigest
import java.util.zip.ZipEntry
import java.util.zip.ZipOutputStream
import org.gradle.api.DefaultTask
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.file.RegularFile
import org.gradle.api.file.RegularFileProperty
import org.gradle.api.provider.Property
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.*

/** Packs the `jynx` package with a core that is built already, as its extension module. */
abstract class Wheel extends DefaultTask {
    @Input
    abstract Property<String> getVersion()

    @Input
    abstract Property<String> getAbi()

    @Input
    abstract Property<Platform> getPlatform()

    /** Whether the core was linked for the oldest systems, and not just for this machine. */
    @Input
    abstract Property<Boolean> getPortable()

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    abstract RegularFileProperty getCore()

    /** The package's other files, which are the Python sources and the jar. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    abstract ConfigurableFileCollection getContents()

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    abstract RegularFileProperty getLicence()

    @Internal
    abstract DirectoryProperty getDestination()

    @OutputFile
    Provider<RegularFile> getWheel() {
        destination.file("jynx_bridge-${version.get()}-${tag()}.whl")
    }

    private String tag() {
        String python = 'cp' + abi.get().replace('.', '')
        "${python - 't'}-$python-${platform.get().wheelTag(portable.get())}"
    }

    @TaskAction
    void pack() {
        String info = "jynx_bridge-${version.get()}.dist-info"
        Map<String, byte[]> files = contents.files.toSorted().collectEntries { ["jynx/$it.name".toString(), it.bytes] }
        files["jynx/_native.${platform.get().system == 'windows' ? 'pyd' : 'so'}".toString()] = core.get().asFile.bytes
        files["$info/licenses/LICENSE".toString()] = licence.get().asFile.bytes
        files["$info/METADATA".toString()] = """\
            Metadata-Version: 2.4
            Name: jynx-bridge
            Version: ${version.get()}
            Summary: Starts a JVM in Python's process, to import, call and extend Java classes.
            License-Expression: Apache-2.0
            License-File: LICENSE
            Requires-Python: >=3.10
            """.stripIndent(true).bytes
        files["$info/WHEEL".toString()] = "Wheel-Version: 1.0\nGenerator: jynx\nRoot-Is-Purelib: false\nTag: ${tag()}\n".bytes
        String record = files.collect { name, bytes ->
            String hash = Base64.urlEncoder.withoutPadding().encodeToString(MessageDigest.getInstance('SHA-256').digest(bytes))
            "$name,sha256=$hash,$bytes.length\n"
        }.join()
        files["$info/RECORD".toString()] = "$record$info/RECORD,,\n".bytes
        new ZipOutputStream(wheel.get().asFile.newOutputStream()).withCloseable { zip ->
            files.each { name, bytes ->
                zip.putNextEntry(new ZipEntry(name))
                zip.write(bytes)
            }
        }
    }
}
