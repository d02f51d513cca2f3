package jynx.buildlogic

import org.gradle.api.Task
import org.gradle.api.tasks.TaskProvider

/** The Python that this build tests against. Each project sees it as {@code testPython}. */
class TestPython {
    final Interpreter interpreter
    private final TaskProvider<VirtualEnv> environment

    TestPython(Interpreter interpreter, TaskProvider<VirtualEnv> environment) {
        this.interpreter = interpreter
        this.environment = environment
    }

    /** Makes {@code task} depend on the virtual environment, and returns the Python in it. */
    String executableFor(Task task) {
        task.dependsOn(environment)
        task.inputs.file(environment.get().stamp.get().asFile).withPropertyName('virtualEnv')
        environment.get().python.get()
    }
}
