package jynx.buildlogic

import javax.inject.Inject
import org.gradle.api.DefaultTask
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.file.RegularFileProperty
import org.gradle.api.provider.Property
import org.gradle.api.tasks.*
import org.gradle.process.ExecOperations

/** Has a built core write the Java sources that it derives from the type registry. */
abstract class GeneratedJava extends DefaultTask {
    /** A Python of the version that the core was built for. */
    @Input
    abstract Property<String> getPython()

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    abstract RegularFileProperty getScript()

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    abstract RegularFileProperty getCore()

    @OutputDirectory
    abstract DirectoryProperty getDestination()

    @Inject
    abstract ExecOperations getProcesses()

    @TaskAction
    void generate() {
        File directory = destination.get().asFile
        directory.deleteDir()
        new File(directory, 'dev/jynx').mkdirs()
        def command = [python.get(), '-I', script.get().asFile, core.get().asFile, directory]
        processes.exec { it.commandLine command }
    }
}
