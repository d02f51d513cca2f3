//! Writes Java's copy of the registry, the protocol and the native methods, when the jar is built.
//!
//! It reads the declarations as text. So it runs on the build machine, whatever the core is built
//! for, and needs no Python.

mod builtins;
mod constants;
mod entries;
mod evaluate;
mod java;
mod natives;
mod source;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::java::Class;
use crate::source::Source;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [crates, destination] = &arguments[..] else {
        bail!("usage: jynx-codegen FOLDER_OF_CRATES OUTPUT_FOLDER");
    };
    (classes(crates)?.iter()).try_for_each(|class| class.write(destination))
}

fn classes(crates: &Path) -> Result<Vec<Class>> {
    let types = crates.join("core/src/types");
    let entries = entries::read(|module| Source::open(&types.join(module).with_extension("rs")))?;
    let constants = constants::read(&Source::open_crates(crates)?)?.0;
    let natives = |names: &[&str]| {
        let folders = names.iter().map(|name| crates.join(name).join("src"));
        natives::declarations(&Source::open_all(folders.collect())?)
    };
    let mut classes = vec![
        Class {
            package: java::API,
            name: "TmeIndex".into(),
            summary: "The index of each builtin entry in {@link TypeMap}.",
            is_public: true,
            members: builtins::indexes(&entries),
        },
        Class {
            package: java::API,
            name: "Builtins".into(),
            summary: "The classes that the core declares for each builtin entry.",
            is_public: false,
            members: builtins::classes(&entries),
        },
        Class {
            package: java::WIRE,
            name: "Entries".into(),
            summary: "What the core declares of each builtin entry, apart from its classes.",
            is_public: true,
            members: builtins::facts(&entries),
        },
        Class {
            package: java::WIRE,
            name: "Natives".into(),
            summary: "The core's entry points, and those that need no Python.",
            is_public: true,
            members: natives(&["core", "natives"])?,
        },
        Class {
            package: java::START,
            name: "LoaderNatives".into(),
            summary: "The loader library's entry points.",
            is_public: false,
            members: natives(&["loader"])?,
        },
    ];
    classes.extend(constants.into_iter().map(|(name, members)| Class {
        package: java::WIRE,
        name,
        summary: "Numbers that the core declares.",
        is_public: true,
        members,
    }));
    Ok(classes)
}
