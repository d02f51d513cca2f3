package jynx.buildlogic

import javax.inject.Inject
import org.gradle.api.DefaultTask
import org.gradle.api.file.FileTree
import org.gradle.api.file.ProjectLayout
import org.gradle.api.provider.Property
import org.gradle.api.tasks.*
import org.gradle.process.ExecOperations
import org.gradle.process.ExecSpec

/** A task that runs Cargo on the workspace. */
abstract class CargoTask extends DefaultTask {
    /** The Python to compile for, as "3.11" or "3.14t". It need not be installed. */
    @Input
    @Optional
    abstract Property<String> getAbi()

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    FileTree getWorkspace() {
        def root = layout.settingsDirectory
        root.files('Cargo.toml', 'Cargo.lock', '.cargo', 'rust').asFileTree
                .matching { it.exclude '**/__pycache__/**' }
    }

    @Input
    String getToolchain() {
        def version = new ByteArrayOutputStream()
        cargo(['--version']) { it.standardOutput = version }
        "$version ${System.getenv('RUSTFLAGS') ?: ''}"
    }

    /** One for each Python, because a change of version would recompile PyO3 and all above it. */
    @Internal
    File getTargetDirectory() {
        layout.settingsDirectory.dir(abi.map { "target/python-$it" }.getOrElse('target')).asFile
    }

    @Inject
    abstract ProjectLayout getLayout()

    @Inject
    abstract ExecOperations getProcesses()

    protected void cargo(List<String> arguments, Closure customise = {}) {
        Map<String, Object> variables = [CARGO_TARGET_DIR: targetDirectory]
        if (abi.present) {
            variables.PYO3_CONFIG_FILE = writePyo3Config()
        }
        File root = layout.settingsDirectory.asFile
        processes.exec { ExecSpec spec ->
            spec.executable = Host.program('cargo', 'Install Rust with rustup.')
            spec.args = arguments
            spec.workingDir = root
            spec.environment(variables)
            customise(spec)
        }
    }

    /** Links no libpython: the loader opens the user's own before the core is loaded. */
    private File writePyo3Config() {
        String config = "version=${abi.get() - 't'}\nsuppress_build_script_link_lines=true\n"
        if (abi.get().endsWith('t')) {
            config += 'build_flags=Py_GIL_DISABLED\n'
        }
        File file = new File(targetDirectory, 'pyo3-config.txt')
        // Cargo recompiles when the file's time changes, and several tasks share the file.
        synchronized (CargoTask) {
            if (!file.exists() || file.text != config) {
                file.parentFile.mkdirs()
                file.text = config
            }
        }
        file
    }
}
