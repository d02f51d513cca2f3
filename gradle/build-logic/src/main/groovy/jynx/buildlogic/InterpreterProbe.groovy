package jynx.buildlogic

import groovy.json.JsonSlurper
import javax.inject.Inject
import org.gradle.api.GradleException
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.provider.Property
import org.gradle.api.provider.ValueSource
import org.gradle.api.provider.ValueSourceParameters
import org.gradle.process.ExecOperations

/** Asks a Python to describe itself. Gradle repeats this before it reuses a cached configuration. */
abstract class InterpreterProbe implements ValueSource<Interpreter, Parameters> {
    private static final String ADVICE = 'Name a CPython 3.10 or later with -Ppython= or JYNX_PYTHON.'

    interface Parameters extends ValueSourceParameters {
        /** A name on PATH, or a path, which may be relative to the repository. */
        Property<String> getCommand()

        DirectoryProperty getRepository()
    }

    @Inject
    abstract ExecOperations getProcesses()

    @Override
    Interpreter obtain() {
        File repository = parameters.repository.get().asFile
        String command = parameters.command.get()
        File python = command.contains('/') || command.contains(File.separator)
                ? repository.toPath().resolve(command).toFile()
                : new File(Host.program(command, ADVICE))
        if (!python.isFile()) {
            throw new GradleException("There is no Python at $python. $ADVICE")
        }
        def answer = new ByteArrayOutputStream()
        def result = processes.exec {
            it.workingDir = repository
            it.commandLine python, '-I', 'gradle/scripts/describe_python.py'
            it.standardOutput = answer
            it.ignoreExitValue = true
        }
        if (result.exitValue != 0) {
            throw new GradleException("$python could not describe itself. $ADVICE")
        }
        new Interpreter(new JsonSlurper().parse(answer.toByteArray()) as Map)
    }
}
