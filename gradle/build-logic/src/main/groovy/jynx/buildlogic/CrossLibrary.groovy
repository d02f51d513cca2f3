package jynx.buildlogic

import org.gradle.api.provider.Property
import org.gradle.api.services.BuildService
import org.gradle.api.services.BuildServiceParameters
import org.gradle.api.tasks.Internal

/** Builds a library for any platform, on any machine. Zig links it, since it needs no SDK. */
abstract class CrossLibrary extends CargoLibrary {
    /** Lets one task at a time build in a platform's folder and copy its library out. */
    static abstract class Turn implements BuildService<BuildServiceParameters.None> {}

    /** The Python of the virtual environment that holds Zig and cargo-zigbuild. */
    @Internal
    abstract Property<String> getTools()

    /** One for all Pythons: each core then compiles only PyO3 and what is above it. */
    @Override
    File getTargetDirectory() {
        layout.settingsDirectory.dir("target/${platform.get().name}").asFile
    }

    @Override
    protected String getOutputFolder() {
        "cargo/${platform.get().name}"
    }

    @Override
    protected File compile(List<String> arguments) {
        Platform target = platform.get()
        addRustTarget(target)
        String glibc = target.system == 'linux' ? ".$Platform.OLDEST_GLIBC" : ''
        cargo(['rustc', '--target', target.rustTarget + glibc] + arguments) {
            it.executable = new File(new File(tools.get()).parent, Host.programFile('cargo-zigbuild'))
            it.environment(
                    CARGO_ZIGBUILD_PYTHON_PATH: tools.get(),
                    CARGO_ZIGBUILD_CACHE_DIR: new File(targetDirectory, 'zigbuild'),
                    MACOSX_DEPLOYMENT_TARGET: Platform.OLDEST_MACOS)
        }
        new File(targetDirectory, "$target.rustTarget/release")
    }
}
