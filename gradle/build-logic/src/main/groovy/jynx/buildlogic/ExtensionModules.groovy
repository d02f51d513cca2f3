package jynx.buildlogic

import javax.inject.Inject
import org.gradle.api.DefaultTask
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.provider.Property
import org.gradle.api.tasks.*
import org.gradle.process.ExecOperations

/** Compiles each C file into a Python extension module of the same name. */
abstract class ExtensionModules extends DefaultTask {
    @Input
    abstract Property<Interpreter> getInterpreter()

    /** The C files, and any headers that they share. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    abstract ConfigurableFileCollection getSources()

    @OutputDirectory
    abstract DirectoryProperty getDestination()

    @Inject
    abstract ExecOperations getProcesses()

    @TaskAction
    void compile() {
        File directory = destination.get().asFile
        directory.deleteDir()
        directory.mkdirs()
        Interpreter python = interpreter.get()
        for (File source in sources.filter { it.name.endsWith('.c') }) {
            File module = new File(directory, source.name.replaceFirst(/\.c$/, python.extensionSuffix))
            def command = [Host.program('cc', 'Install a C compiler.'), '-shared', '-fPIC', '-O1', '-g',
                           '-Wall', '-Werror', "-I$python.includeDirectory", source, '-o', module]
            processes.exec { it.commandLine command }
        }
    }
}
