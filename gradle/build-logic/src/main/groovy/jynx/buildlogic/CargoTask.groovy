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

    /** The platform to compile for, which is this machine's unless it is set. */
    @Input
    abstract Property<Platform> getPlatform()

    CargoTask() {
        platform.convention(Platform.host())
    }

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
        String parent = platform.get() == Platform.host() ? 'target' : "target/${platform.get().name}"
        layout.settingsDirectory.dir(abi.map { "$parent/python-$it" }.getOrElse(parent)).asFile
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

    /** A Rust that rustup does not manage must have the target already. */
    protected void addRustTarget(Platform target) {
        File root = layout.settingsDirectory.asFile
        def folder = new ByteArrayOutputStream()
        // Two runs of rustup at once damage each other's downloads.
        synchronized (CargoTask) {
            processes.exec {
                it.commandLine Host.program('rustc', 'Install Rust with rustup.'),
                        '--print', 'target-libdir', '--target', target.rustTarget
                it.workingDir = root
                it.standardOutput = folder
            }
            if (!new File(folder.toString().trim()).isDirectory()) {
                processes.exec {
                    it.commandLine Host.program('rustup', "Install Rust's target $target.rustTarget."),
                            'target', 'add', target.rustTarget
                    it.workingDir = root
                }
            }
        }
    }

    /**
     * Links no libpython: the loader opens the user's own before the core is loaded. A DLL must name
     * the library that it imports from, and Windows then finds the one that is already open.
     */
    protected File writePyo3Config() {
        String config = "version=${abi.get() - 't'}\n" + (platform.get().system == 'windows'
                ? "lib_name=python${abi.get() - '.'}\n"
                : 'suppress_build_script_link_lines=true\n')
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
