package jynx.buildlogic

/** Builds a library for this machine, with AddressSanitizer. */
abstract class SanitizedLibrary extends CargoLibrary {
    @Override
    protected File compile(List<String> arguments) {
        // Naming the target keeps the flag from build scripts.
        String target = platform.get().rustTarget
        cargo(['rustc', '--target', target] + arguments) {
            it.environment(
                    RUSTC_BOOTSTRAP: '1',
                    CARGO_PROFILE_RELEASE_LTO: 'off',
                    RUSTFLAGS: '-Zsanitizer=address -Copt-level=1 -Cdebuginfo=1 -Cstrip=none -Cforce-frame-pointers=yes')
        }
        new File(targetDirectory, "$target/release")
    }
}
