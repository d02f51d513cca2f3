package jynx.buildlogic

import org.gradle.api.file.RegularFileProperty
import org.gradle.api.provider.ListProperty
import org.gradle.api.tasks.Input
import org.gradle.api.tasks.Optional
import org.gradle.api.tasks.OutputFile
import org.gradle.api.tasks.TaskAction

/** Runs a Cargo command that builds nothing for Gradle: a linter, the formatter or the tests. */
abstract class CargoCommand extends CargoTask {
    @Input
    abstract ListProperty<String> getArguments()

    /** Where to keep a copy of the standard output. */
    @OutputFile
    @Optional
    abstract RegularFileProperty getReport()

    CargoCommand() {
        // Workspace members and tool settings may lie outside rust/, and Cargo knows them all.
        outputs.upToDateWhen { false }
    }

    @TaskAction
    void run() {
        if (platform.get() != Platform.host()) {
            addRustTarget(platform.get())
        }
        def output = new ByteArrayOutputStream()
        try {
            cargo(arguments.get()) { it.standardOutput = output }
        } finally {
            print output
            report.asFile.orNull?.setBytes(output.toByteArray())
        }
    }
}
