//! Java's copy of the builtin entries.

use heck::ToShoutySnakeCase;

use crate::entries::{Builtin, Entry};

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

/// The members of `Builtins`. Each method switches on an index, so that no class is loaded before
/// its entry is used.
pub fn switches(builtins: &[Builtin]) -> String {
    let switch = |signature: &str, default: &str, case: fn(&Entry) -> Option<String>| {
        let line = |(index, builtin): (usize, &Builtin)| {
            let result = case(&builtin.entry)?;
            Some(format!("      case {index} -> {result};\n"))
        };
        let cases: String = builtins.iter().enumerate().filter_map(line).collect();
        format!(
            "\n  static {signature} {{\n    return switch (index) {{\n{cases}      \
             default -> {default};\n    }};\n  }}\n"
        )
    };
    [
        format!("  static final int COUNT = {};\n", builtins.len()),
        switch(
            "TypeMap.Entry entry(int index)",
            "TypeMap.added(index)",
            |entry| Some(row(entry)),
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
            |entry| Some(sources(entry)),
        ),
    ]
    .concat()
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
