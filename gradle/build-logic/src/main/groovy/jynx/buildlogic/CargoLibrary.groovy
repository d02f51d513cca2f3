package jynx.buildlogic

import java.nio.file.Files
import java.nio.file.StandardCopyOption
import org.gradle.api.file.RegularFile
import org.gradle.api.provider.Property
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.Input
import org.gradle.api.tasks.Optional
import org.gradle.api.tasks.OutputFile
import org.gradle.api.tasks.TaskAction

/** Builds one crate as a shared library, under the name that it has in the jar. */
abstract class CargoLibrary extends CargoTask {
    @Input
    abstract Property<String> getCrate()

    /** If set, the library is built with AddressSanitizer for this target. */
    @Input
    @Optional
    abstract Property<String> getAsanTarget()

    @OutputFile
    Provider<RegularFile> getLibrary() {
        String suffix = abi.map { "_$it" }.getOrElse('')
        layout.buildDirectory.file("cargo/${Host.libraryFile(libraryName() + suffix)}")
    }

    @TaskAction
    void build() {
        List<String> command = ['build', '--release', '--locked', '-p', crate.get()]
        String folder = 'release'
        if (asanTarget.present) {
            // Naming the target keeps the flag from build scripts.
            cargo(command + ['--target', asanTarget.get()]) {
                it.environment RUSTC_BOOTSTRAP: '1', CARGO_PROFILE_RELEASE_LTO: 'off',
                        RUSTFLAGS: '-Zsanitizer=address -Copt-level=1 -Cdebuginfo=1 -Cstrip=none ' +
                                '-Cforce-frame-pointers=yes'
            }
            folder = "${asanTarget.get()}/release"
        } else {
            cargo(command)
        }
        File built = new File(targetDirectory, "$folder/${Host.libraryFile(libraryName())}")
        Files.copy(built.toPath(), library.get().asFile.toPath(), StandardCopyOption.REPLACE_EXISTING)
    }

    private String libraryName() {
        crate.get().replace('-', '_')
    }
}
