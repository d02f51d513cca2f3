package jynx.buildlogic

import java.nio.file.Files
import java.nio.file.StandardCopyOption
import org.gradle.api.file.RegularFile
import org.gradle.api.provider.Property
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.Input
import org.gradle.api.tasks.OutputFile
import org.gradle.api.tasks.TaskAction

/** Builds one crate as a shared library, under the name that it has in the jar. */
abstract class CargoLibrary extends CargoTask {
    @Input
    abstract Property<String> getCrate()

    @OutputFile
    Provider<RegularFile> getLibrary() {
        String suffix = abi.map { "_$it" }.getOrElse('')
        layout.buildDirectory.file("cargo/${Host.libraryFile(libraryName() + suffix)}")
    }

    @TaskAction
    void build() {
        cargo(['build', '--release', '--locked', '-p', crate.get()])
        File built = new File(targetDirectory, "release/${Host.libraryFile(libraryName())}")
        Files.copy(built.toPath(), library.get().asFile.toPath(), StandardCopyOption.REPLACE_EXISTING)
    }

    private String libraryName() {
        crate.get().replace('-', '_')
    }
}
