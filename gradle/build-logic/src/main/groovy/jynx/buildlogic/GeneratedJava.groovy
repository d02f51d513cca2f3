package jynx.buildlogic

import org.gradle.api.file.DirectoryProperty
import org.gradle.api.tasks.OutputDirectory
import org.gradle.api.tasks.TaskAction

/** Runs jynx-codegen, which writes the Java sources that follow from the Rust ones. */
abstract class GeneratedJava extends CargoTask {
    @OutputDirectory
    abstract DirectoryProperty getDestination()

    @TaskAction
    void generate() {
        File directory = destination.get().asFile
        directory.deleteDir()
        // For this machine, even if Cargo is set to build the libraries for another.
        cargo(['run', '--quiet', '--locked', '--target', 'host-tuple', '-p', 'jynx-codegen', '--', 'rust', directory.path])
    }
}
