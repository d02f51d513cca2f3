package jynx.buildlogic

import javax.inject.Inject
import org.gradle.api.DefaultTask
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.file.RegularFile
import org.gradle.api.provider.Property
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.*
import org.gradle.process.ExecOperations

/** Makes a virtual environment that holds the given requirements and nothing else. */
abstract class VirtualEnv extends DefaultTask {
    @Input
    abstract Property<Interpreter> getInterpreter()

    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    abstract ConfigurableFileCollection getRequirements()

    /** Holds one environment for each interpreter, so that changing Python costs no reinstall. */
    @Internal
    abstract DirectoryProperty getParentDirectory()

    /**
     * Stands for the environment, whose thousands of files change whenever Python caches one. It is
     * no output, because Gradle deletes an output that it does not remember making.
     */
    @Internal
    Provider<RegularFile> getStamp() {
        parentDirectory.file(interpreter.map { "$it.id/installed-requirements.txt" })
    }

    @Internal
    Provider<String> getPython() {
        parentDirectory.file(interpreter.map { "$it.id/${Host.inVenv('python')}" }).map { it.asFile.path }
    }

    @Inject
    abstract ExecOperations getProcesses()

    @TaskAction
    void install() {
        File installed = stamp.get().asFile
        String wanted = requirements*.text.join('\n')
        if (installed.exists() && installed.text == wanted) {
            return
        }
        logger.lifecycle("Installing Python packages into $installed.parent")
        def create = [interpreter.get().executable, '-m', 'venv', '--clear', installed.parent]
        def fill = [python.get(), '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'] +
                requirements.collectMany { ['--requirement', it.path] }
        for (command in [create, fill]) {
            processes.exec { it.commandLine command }
        }
        installed.text = wanted
    }
}
