//! Keeps what differs by platform inside this crate.

use std::fs;
use std::path::{Path, PathBuf};

/// What only some systems have. Any other system call is reached through one of these.
const PLATFORM_WORDS: &[&str] = &[
    "libc::",
    "libc.workspace",
    "libc =",
    "libloading",
    "windows_sys",
    "os::unix",
    "os::linux",
    "os::fd",
    "os::windows",
    "target_os",
    "cfg(unix",
    "cfg(windows",
    "sys.platform",
    "os.name",
    "/proc/",
    "/sys/",
    "/dev/",
    "pthread_",
    "dlopen(",
    "dlsym(",
    "mmap(",
    "syscall(",
];

fn collect_sources(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() && !path.ends_with("target") && !path.ends_with("build") {
            collect_sources(&path, found);
        } else if path.ends_with("Cargo.toml")
            || path.extension().is_some_and(|it| it == "rs" || it == "py")
        {
            found.push(path);
        }
    }
}

#[test]
fn no_other_code_names_a_platform() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = own.ancestors().nth(2).unwrap();
    let mut sources = Vec::new();
    for folder in ["rust", "examples/plugin", "tests/plugins", "tests/fuzz"] {
        collect_sources(&root.join(folder), &mut sources);
    }
    assert!(sources.contains(&root.join("rust/core/src/lib.rs")));
    sources.retain(|path| !path.starts_with(own));

    let mut offences = Vec::new();
    for path in sources {
        let source = fs::read_to_string(&path).unwrap();
        let without_tests = source.lines().take_while(|line| *line != "#[cfg(test)]");
        for (line, number) in without_tests.zip(1..) {
            let code = line.split("//").next().unwrap();
            if let Some(word) = PLATFORM_WORDS.iter().find(|word| code.contains(**word)) {
                offences.push(format!("{}:{number}: {word}", path.display()));
            }
        }
    }
    assert!(
        offences.is_empty(),
        "These belong in rust/os:\n{}",
        offences.join("\n")
    );
}
