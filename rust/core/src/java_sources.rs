//! Writes Java's copy of the registry and of the protocol's numbers, when the jar is built.

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fs, io};

use jynx_typemap::{Form, MAX_ENTRIES, Want};

use crate::crossing::MAX_DEPTH;
use crate::registry::Entry;
use crate::types::{BUILTIN_NAMES, BUILTINS};
use crate::wire::ENUMS;

/// # Safety
/// `directory` must be a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jynx_write_java_sources(directory: *const c_char) -> bool {
    // SAFETY: the caller's promise.
    let directory = OsStr::from_bytes(unsafe { CStr::from_ptr(directory) }.to_bytes());
    write_all(&Path::new(directory).join("dev/jynx")).is_ok()
}

/// `GetAttr` as `GET_ATTR`.
pub fn constant_name(member: &str) -> String {
    let mut name = String::new();
    for letter in member.chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}

fn write_all(package: &Path) -> io::Result<()> {
    fs::create_dir_all(package)?;
    let write = |modifier: &str, class: &str, summary: &str, body: String| {
        let source = format!(
            "// Generated from Jynx's core. Do not edit.\npackage dev.jynx;\n\n/** {summary} */\n\
             {modifier}final class {class} {{\n  private {class}() {{}}\n\n{body}}}\n"
        );
        fs::write(package.join(class).with_extension("java"), source)
    };
    let numbered = |class: &str, members: Vec<String>| {
        let line = |(number, member): (usize, &String)| {
            format!("  static final int {} = {number};\n", constant_name(member))
        };
        let body = members.iter().enumerate().map(line).collect();
        write(
            "",
            class,
            "The members of the core's enum of this name.",
            body,
        )
    };

    for (class, members) in ENUMS {
        numbered(class, members.iter().map(ToString::to_string).collect())?;
    }
    numbered(
        "Form",
        Form::ALL.iter().map(|form| format!("{form:?}")).collect(),
    )?;
    numbered(
        "Want",
        Want::ALL.iter().map(|want| format!("{want:?}")).collect(),
    )?;
    write(
        "public ",
        "TmeIndex",
        "The index of each builtin entry in {@link TypeMap}.",
        indexes(),
    )?;
    write(
        "",
        "Builtins",
        "The builtin entries, as the core declares them.",
        builtins(),
    )
}

fn indexes() -> String {
    let line = |(index, (name, entry)): (usize, (&&str, &Entry))| {
        format!(
            "  /** The entry for {{@code {}}}. */\n  public static final int TME_INDEX_{name} = {index};\n",
            entry.type_name
        )
    };
    BUILTIN_NAMES
        .iter()
        .zip(&BUILTINS)
        .enumerate()
        .map(line)
        .collect()
}

/// Methods that switch on an index, so that no class is loaded before its entry is used.
fn builtins() -> String {
    let switch = |signature: &str, default: &str, case: fn(&Entry) -> Option<String>| {
        let cases: String = (BUILTINS.iter().enumerate())
            .filter_map(|(index, entry)| Some(format!("      case {index} -> {};\n", case(entry)?)))
            .collect();
        format!(
            "\n  static {signature} {{\n    return switch (index) {{\n{cases}      \
             default -> {default};\n    }};\n  }}\n"
        )
    };
    [
        format!("  static final int COUNT = {};\n", BUILTINS.len()),
        format!("  static final int MAX_ENTRIES = {MAX_ENTRIES};\n"),
        format!("  static final int MAX_DEPTH = {MAX_DEPTH};\n"),
        format!("  static final int QUESTION = {};\n", crate::wire::QUESTION),
        format!(
            "  static final int SPARE_QUESTION = {};\n",
            crate::wire::SPARE_QUESTION
        ),
        switch(
            "TypeMap.Entry entry(int index)",
            "TypeMap.added(index)",
            |entry| {
                let subclass = entry
                    .jy_subclass
                    .map_or("null".into(), |class| format!("{class}.class"));
                Some(format!(
                    "new TypeMap.Entry(index, {:?}, {}.class, {subclass}, TypeMap.Pattern.{}, {})",
                    entry.type_name,
                    entry.jy_class,
                    constant_name(&format!("{:?}", entry.pattern())),
                    entry.truncate_trailing,
                ))
            },
        ),
        switch("TypeCodec codec(int index)", "new TypeCodec()", |entry| {
            Some(format!("new {}()", entry.jy_codec?))
        }),
        switch(
            "PyObject peer(int index, Peer peer)",
            "new PyObject(peer)",
            |entry| (entry.jy_codec.is_none()).then(|| format!("new {}(peer)", entry.jy_class)),
        ),
        switch("int truncateTrailing(int index)", "0", |entry| {
            (entry.truncate_trailing > 0).then(|| entry.truncate_trailing.to_string())
        }),
        switch("boolean hasContent(int index)", "index >= COUNT", |entry| {
            entry.sync.jy_init.map(|_| "true".into())
        }),
        switch(
            "Class<?>[] sources(int index)",
            "new Class<?>[0]",
            |entry| {
                let classes = entry
                    .jy_sources
                    .iter()
                    .map(|class| format!("{class}.class, "));
                Some(format!(
                    "new Class<?>[] {{{}}}",
                    classes.collect::<String>()
                ))
            },
        ),
    ]
    .concat()
}
