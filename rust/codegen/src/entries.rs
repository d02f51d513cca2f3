//! Reads the builtin entries: the list in `type_map!`, and each `type_map_entry!` that it names.

use anyhow::{Context, Result, anyhow, bail};
use jynx_typemap::{Bridge, SyncFunctions, TypeMapEntry};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, FieldValue, Ident, Member, Token, Type, braced};

use crate::evaluate::{flags, number, optional_text, text, texts};
use crate::source::Source;

/// The bridge of entries that are looked at, and never run.
pub struct Unconnected;

impl Bridge for Unconnected {
    type Crossing<'py> = ();
    type Object<'py> = ();
    type Mirror = ();
    type Error = ();
}

pub type Entry = TypeMapEntry<Unconnected>;

pub struct Builtin {
    /// As it follows `TME_INDEX_`.
    pub name: String,
    pub entry: Entry,
}

/// Gives them in the order of their indexes. `open` gives a file of the types' folder, by its stem.
pub fn read(open: impl Fn(&str) -> Result<Source>) -> Result<Vec<Builtin>> {
    let list = open("mod")?.uses_of::<List>("type_map")?.pop();
    let mut builtins = Vec::new();
    for (module, names) in list.context("there is no type_map!")?.0 {
        let source = open(&module.to_string())?;
        let declared = source.uses_of::<Declaration>("type_map_entry")?;
        for name in names {
            let entry = (declared.iter().find(|each| each.name == name))
                .context("it needs a type_map_entry! at the top level of the file")
                .and_then(|declaration| declaration.evaluate(&source))
                .with_context(|| format!("cannot read the entry {name} in {}", source.name))?;
            let name = name.to_string();
            builtins.push(Builtin { name, entry });
        }
    }
    Ok(builtins)
}

/// Each file, and its entries.
struct List(Vec<(Ident, Punctuated<Ident, Token![,]>)>);

impl Parse for List {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        input.parse::<Type>()?;
        input.parse::<Token![;]>()?;
        let mut files = Vec::new();
        while !input.is_empty() {
            let module = input.parse()?;
            input.parse::<Token![:]>()?;
            files.push((module, Punctuated::parse_separated_nonempty(input)?));
            input.parse::<Token![;]>()?;
        }
        Ok(Self(files))
    }
}

struct Declaration {
    name: Ident,
    /// The sync functions come last.
    members: Vec<FieldValue>,
}

impl Parse for Declaration {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let block = || {
            let inside;
            braced!(inside in input);
            inside.parse_terminated(FieldValue::parse, Token![,])
        };
        let name = input.parse()?;
        input.parse::<Token![for]>()?;
        input.parse::<Type>()?;
        let mut members = Vec::from_iter(block()?);
        if input.parse::<Option<Ident>>()?.is_some() {
            members.extend(block()?);
        }
        Ok(Self { name, members })
    }
}

impl Declaration {
    fn evaluate(&self, source: &Source) -> Result<Entry> {
        let mut entry = Entry::DEFAULTS;
        for FieldValue { member, expr, .. } in &self.members {
            let Member::Named(member) = member else {
                bail!("its members need names");
            };
            set(&mut entry, &member.to_string(), expr, source)
                .with_context(|| format!("cannot read its {member}"))?;
        }
        entry.check().map_err(|problem| anyhow!(problem))?;
        Ok(entry)
    }
}

fn set(entry: &mut Entry, member: &str, value: &Expr, source: &Source) -> Result<()> {
    match member {
        "type_name" => entry.type_name = text(value)?,
        // Java needs only that there is one, so it may differ by platform.
        "py_type" => entry.py_type = ("", "unread"),
        "jy_class" => entry.jy_class = text(value)?,
        "jy_subclass" => entry.jy_subclass = optional_text(value)?,
        "jy_sources" => entry.jy_sources = texts(value)?,
        "jy_codec" => entry.jy_codec = optional_text(value)?,
        "truncate_trailing" => entry.truncate_trailing = number(source, value)?.try_into()?,
        "flags" => entry.flags = flags(value)?,
        function => mark_present(&mut entry.sync, function)?,
    }
    Ok(())
}

fn mark_present(sync: &mut SyncFunctions<Unconnected>, function: &str) -> Result<()> {
    match function {
        "jy_init" => sync.jy_init = Some(|_, _, _| Err(())),
        "py_init" => sync.py_init = Some(|_, _| Err(())),
        "py2jy" => sync.py2jy = Some(|_, _| Err(())),
        "jy2py" => sync.jy2py = Some(|_, _| Err(())),
        "py_check" => sync.py_check = Some(|_, _| Err(())),
        "jy_check" => sync.jy_check = Some(|_, _| Err(())),
        _ => bail!("an entry has no such member"),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use jynx_typemap::Flags;

    use super::*;

    fn read_with(file: &str) -> Result<Vec<Builtin>> {
        read(|stem| match stem {
            "mod" => Source::parse("mod.rs", "a::type_map! { Core; shapes: SECOND, FIRST; }"),
            _ => Source::parse(&format!("{stem}.rs"), file),
        })
    }

    #[test]
    fn entries_come_in_the_order_of_the_list_with_what_they_declare() {
        let builtins = read_with(
            r#"
            const USED: usize = 8;
            type_map_entry!(FIRST for Core { type_name: "first", py_type: ("a", "b"), });
            type_map_entry!(SECOND for Core {
                type_name: "second",
                py_type: ("c", "d"),
                jy_sources: &["java.util.Set", "byte[]"],
                jy_codec: Some("Codec"),
                truncate_trailing: USED + size_of::<isize>(),
                flags: Flags::SYNC_ON_INIT.union(Flags::INIT_SUBCLASSES),
            } sync { jy_init, py_init: other });
            "#,
        )
        .unwrap();
        let names: Vec<_> = builtins.iter().map(|each| &each.name).collect();
        assert_eq!(names, ["SECOND", "FIRST"]);
        let (second, first) = (&builtins[0].entry, &builtins[1].entry);
        assert_eq!((first.type_name, first.jy_codec), ("first", None));
        assert_eq!(second.jy_sources, ["java.util.Set", "byte[]"]);
        assert_eq!(second.truncate_trailing, 16);
        assert_eq!(second.flags, Flags::SYNC_ON_INIT | Flags::INIT_SUBCLASSES);
        assert!(second.sync.py_init.is_some() && second.sync.py2jy.is_none());
    }

    #[test]
    fn an_entry_that_cannot_be_read_is_named_with_its_file_and_member() {
        let refusal = |file| format!("{:#}", read_with(file).err().unwrap());
        assert_eq!(
            refusal(r#"type_map_entry!(SECOND for Core { type_name: concat!("a", "b"), });"#),
            "cannot read the entry SECOND in shapes.rs: cannot read its type_name: \
             it must be a string literal"
        );
        assert!(refusal("").contains("SECOND in shapes.rs: it needs a type_map_entry!"));
    }
}
