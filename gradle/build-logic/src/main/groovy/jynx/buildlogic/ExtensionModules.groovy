package jynx.buildlogic

import javax.inject.Inject
import org.gradle.api.DefaultTask
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.file.ProjectLayout
import org.gradle.api.file.RegularFile
import org.gradle.api.provider.Property
import org.gradle.api.tasks.*
import org.gradle.process.ExecOperations

/** Compiles each C file into a Python extension module of the same name. */
abstract class ExtensionModules extends DefaultTask {
    /** The executable of a Python that has setuptools. */
    @Input
    abstract Property<String> getPython()

    /** The C files, and any headers that they share. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    abstract ConfigurableFileCollection getSources()

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    RegularFile getScript() {
        layout.settingsDirectory.file('gradle/scripts/build_extensions.py')
    }

    @OutputDirectory
    abstract DirectoryProperty getDestination()

    @Inject
    abstract ProjectLayout getLayout()

    @Inject
    abstract ExecOperations getProcesses()

    @TaskAction
    void compile() {
        File directory = destination.get().asFile
        directory.deleteDir()
        def command = [python.get(), '-I', script.asFile, directory] + sources.findAll { it.name.endsWith('.c') }
        File scratch = temporaryDir
        processes.exec {
            it.commandLine command
            it.workingDir = scratch
        }
    }
}
