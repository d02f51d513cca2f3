//! Rules for the sources of `rust/core`, which cannot hold tests: it links to no libpython.

use std::fs;
use std::path::Path;

/// Each has functions that the JVM or CPython calls with no context. All other code is given its
/// runtime, or just the table that it needs.
const MAY_NAME_THE_GLOBAL: &[&str] = &[
    "buffers/memory.rs",
    "converters.rs",
    "entry_points.rs",
    "fuzzing.rs",
    "global.rs",
    "java/iterator.rs",
    "java/method.rs",
    "java/native.rs",
    "links/native.rs",
    "package.rs",
    "plugins/native.rs",
    "startup.rs",
    "worker/mod.rs",
];

/// Each takes the word of Java, CPython or a plugin for something, and says at its top for what.
const MAY_BE_UNSAFE: &[&str] = &[
    "buffers/memory.rs",
    "context.rs",
    "cycles/pass.rs",
    "entry_points.rs",
    "fuzzing.rs",
    "java/method.rs",
    "java/upcall.rs",
    "links/native.rs",
    "links/table.rs",
    "plugins/library.rs",
    "startup.rs",
    "worker/arrays.rs",
    "worker/doorman.rs",
    "worker/line.rs",
];

const MAX_UNSAFE_BLOCKS: usize = 50;

/// Each file's path and its code, without the lines that are comments. They are sorted.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/src");
    let (mut pending, mut found) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|file| file.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&root).unwrap().to_string_lossy();
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim().starts_with("//"));
        found.push((name.replace('\\', "/"), code.collect::<Vec<_>>().join("\n")));
    }
    found.sort();
    found
}

fn files_with(word: &str) -> Vec<String> {
    let is_apart = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let has_word = |(_, code): &(String, String)| code.split(is_apart).any(|each| each == word);
    (sources().into_iter().filter(has_word))
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn only_borders_name_the_global_runtime() {
    assert_eq!(files_with("RUNTIME"), MAY_NAME_THE_GLOBAL);
}

#[test]
fn only_the_listed_files_are_unsafe() {
    assert_eq!(files_with("unsafe"), MAY_BE_UNSAFE);
    let (_, root) = sources()
        .into_iter()
        .find(|(name, _)| name == "lib.rs")
        .unwrap();
    assert!(root.contains("#![deny(unsafe_code)]"));
}

#[test]
fn unsafe_blocks_stay_few() {
    let count = |(_, code): &(String, String)| code.matches("unsafe {").count();
    let blocks: usize = sources().iter().map(count).sum();
    assert!((1..=MAX_UNSAFE_BLOCKS).contains(&blocks), "{blocks} blocks");
}
