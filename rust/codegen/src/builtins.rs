//! Java's copy of the builtin entries.

use heck::ToShoutySnakeCase;

use crate::entries::{Builtin, Entry};
use crate::java::{API, CROSSING, TYPES};

/// The members of `TmeIndex`.
pub fn indexes(builtins: &[Builtin]) -> String {
    let constant = |(index, Builtin { name, entry }): (usize, &Builtin)| {
        format!(
            "  /** The entry for {{@code {}}}. */\n  \
             public static final int TME_INDEX_{name} = {index};\n",
            entry.type_name
        )
    };
    builtins.iter().enumerate().map(constant).collect()
}

/// The members of `Builtins`. A method that makes an object gives an `Object`, or else the JVM's
/// verifier would load every class that it names.
pub fn classes(builtins: &[Builtin]) -> String {
    let added = format!("{TYPES}.AddedEntries.at(index)");
    let peer = format!("static Object peer(int index, {CROSSING}.Peer peer)");
    [
        switch(
            builtins,
            "static TypeMap.Entry entry(int index)",
            &added,
            |entry| Some(row(entry)),
        ),
        switch(
            builtins,
            "static Object codec(int index)",
            &format!("new {CROSSING}.TypeCodec()"),
            new_codec,
        ),
        switch(builtins, &peer, "new PyObject(peer)", new_peer),
        switch(
            builtins,
            "static Class<?>[] sources(int index)",
            "new Class<?>[0]",
            |entry| Some(sources(entry)),
        ),
    ]
    .concat()
}

/// The members of `Entries`.
pub fn facts(builtins: &[Builtin]) -> String {
    [
        format!("  public static final int COUNT = {};\n", builtins.len()),
        switch(
            builtins,
            "public static int flags(int index)",
            "0",
            |entry| (!entry.flags.is_empty()).then(|| entry.flags.bits().to_string()),
        ),
        switch(
            builtins,
            "public static int truncateTrailing(int index)",
            "0",
            |entry| (entry.truncate_trailing > 0).then(|| entry.truncate_trailing.to_string()),
        ),
        switch(
            builtins,
            "public static boolean hasContent(int index)",
            "index >= COUNT",
            |entry| entry.sync.jy_init.map(|_| "true".into()),
        ),
    ]
    .concat()
}

/// A method that switches on an index, so that no class is loaded before its entry is used.
fn switch(
    builtins: &[Builtin],
    signature: &str,
    default: &str,
    case: fn(&Entry) -> Option<String>,
) -> String {
    let line = |(index, builtin): (usize, &Builtin)| {
        let result = case(&builtin.entry)?;
        Some(format!("      case {index} -> {result};\n"))
    };
    let cases: String = builtins.iter().enumerate().filter_map(line).collect();
    format!(
        "\n  {signature} {{\n    return switch (index) {{\n{cases}      \
         default -> {default};\n    }};\n  }}\n"
    )
}

fn new_codec(entry: &Entry) -> Option<String> {
    let codec = entry.jy_codec?;
    let package = if codec.starts_with("Py") { API } else { TYPES };
    Some(format!("new {package}.{codec}()"))
}

fn new_peer(entry: &Entry) -> Option<String> {
    let exact = format!("new {}(peer)", entry.jy_class);
    match entry.jy_subclass {
        Some(subclass) => Some(format!("peer.subclass() ? new {subclass}(peer) : {exact}")),
        None => (entry.jy_codec.is_none() || entry.sync.py2jy.is_some()).then_some(exact),
    }
}

fn row(entry: &Entry) -> String {
    format!(
        "new TypeMap.Entry(index, {:?}, {}.class, {}, TypeMap.Pattern.{}, {})",
        entry.type_name,
        entry.jy_class,
        (entry.jy_subclass).map_or("null".into(), |class| format!("{class}.class")),
        format!("{:?}", entry.pattern()).to_shouty_snake_case(),
        entry.truncate_trailing,
    )
}

fn sources(entry: &Entry) -> String {
    let classes = (entry.jy_sources.iter()).map(|class| format!("{class}.class, "));
    format!("new Class<?>[] {{{}}}", classes.collect::<String>())
}
