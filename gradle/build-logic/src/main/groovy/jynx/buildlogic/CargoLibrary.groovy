package jynx.buildlogic

import java.nio.file.Files
import java.nio.file.StandardCopyOption
import org.gradle.api.file.RegularFile
import org.gradle.api.provider.Property
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.Input
import org.gradle.api.tasks.Internal
import org.gradle.api.tasks.OutputFile
import org.gradle.api.tasks.TaskAction

/** Builds one crate as a shared library for this machine, under the name that it has in the jar. */
abstract class CargoLibrary extends CargoTask {
    @Input
    abstract Property<String> getCrate()

    @OutputFile
    Provider<RegularFile> getLibrary() {
        String suffix = abi.map { "_$it" }.getOrElse('')
        layout.buildDirectory.file("$outputFolder/${platform.get().libraryFile(libraryName() + suffix)}")
    }

    @Internal
    protected String getOutputFolder() {
        'cargo'
    }

    @TaskAction
    void build() {
        File copy = library.get().asFile
        File folder = compile(['--release', '--locked', '-p', crate.get(), '--lib', '--'] +
                linkArguments(copy.name).collect { "-Clink-arg=$it".toString() })
        File built = new File(folder, platform.get().libraryFile(libraryName()))
        Files.copy(built.toPath(), copy.toPath(), StandardCopyOption.REPLACE_EXISTING)
    }

    /** Runs `cargo rustc`, and returns the folder that it wrote the library to. */
    protected File compile(List<String> arguments) {
        cargo(['rustc'] + arguments)
        new File(targetDirectory, 'release')
    }

    protected List<String> linkArguments(String fileName) {
        if (platform.get().system != 'macos') {
            return []
        }
        // The header has room for the signature that an application's maker may add.
        ["-Wl,-install_name,@rpath/$fileName", '-Wl,-headerpad,0x1000'] +
                // A core finds Python's symbols when it is loaded, as on Linux.
                (abi.present ? ['-undefined', 'dynamic_lookup'] : [])
    }

    protected String libraryName() {
        crate.get().replace('-', '_')
    }
}
