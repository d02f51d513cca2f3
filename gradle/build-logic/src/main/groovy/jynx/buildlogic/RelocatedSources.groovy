package jynx.buildlogic

import java.util.zip.ZipFile
import org.gradle.api.DefaultTask
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.file.RegularFileProperty
import org.gradle.api.provider.Property
import org.gradle.api.tasks.*

/** Moves the sources of one package of a library into another package, and extracts its licence. */
abstract class RelocatedSources extends DefaultTask {
    /** The library's sources jar. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    abstract ConfigurableFileCollection getArchive()

    @Input
    abstract Property<String> getOriginal()

    @Input
    abstract Property<String> getRelocated()

    @OutputDirectory
    abstract DirectoryProperty getDestination()

    /** The notice that heads the library's files. */
    @OutputFile
    abstract RegularFileProperty getLicence()

    @TaskAction
    void relocate() {
        destination.get().asFile.deleteDir()
        File directory = destination.get().dir(relocated.get().replace('.', '/')).asFile
        directory.mkdirs()
        String pattern = original.get().replace('.', '/') + '/\\w+\\.java'
        String notice = null
        new ZipFile(archive.singleFile).withCloseable { zip ->
            for (entry in zip.entries().findAll { it.name ==~ pattern }) {
                String source = zip.getInputStream(entry).getText('UTF-8')
                notice ?= source.readLines().takeWhile { it.startsWith('//') }*.replaceFirst('// ?', '').join('\n')
                // Its comments link to packages that are left out, and its warnings are not ours.
                String moved = source.replace(original.get(), relocated.get()).replace('/**', '/*')
                        .replaceFirst(/(?m)^(public |final |abstract )*(class|interface) /, '@SuppressWarnings({"deprecation", "serial", "this-escape"})\n$0')
                new File(directory, new File(entry.name).name).write(moved, 'UTF-8')
            }
        }
        licence.get().asFile.write(notice + '\n', 'UTF-8')
    }
}
