package jynx.buildlogic

import java.nio.file.Files
import java.security.MessageDigest
import org.gradle.api.DefaultTask
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.provider.Property
import org.gradle.api.tasks.*

/** Lays out one platform's libraries as jar resources, with the digest that names their cache folder. */
abstract class NativeResources extends DefaultTask {
    @Input
    abstract Property<Platform> getPlatform()

    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    abstract ConfigurableFileCollection getLibraries()

    @OutputDirectory
    abstract DirectoryProperty getDestination()

    @TaskAction
    void layOut() {
        destination.get().asFile.deleteDir()
        File folder = destination.dir("dev/jynx/native/${platform.get().name}").get().asFile
        folder.mkdirs()
        def digest = MessageDigest.getInstance('SHA-256')
        for (File library in libraries.files.toSorted { it.name }) {
            Files.copy(library.toPath(), new File(folder, library.name).toPath())
            digest.update(library.name.getBytes('UTF-8'))
            digest.update(library.bytes)
        }
        new File(folder, 'digest').text = digest.digest().encodeHex().toString().take(16)
    }
}
