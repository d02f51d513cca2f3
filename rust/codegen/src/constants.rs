//! Finds the numbers that Java shares with Rust.
//!
//! Those are the enums in a `shared_enums!`, and any item at the top level of a file that is marked:
//!
//! - `#[doc(alias = "java:Limits")]` on a constant puts it in Java's class `Limits`.
//! - `#[doc(alias = "java:Limits.OTHER_NAME")]` also renames it.
//! - On an enum, the first form puts each member in that class.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use heck::ToShoutySnakeCase;
use jynx_typemap::{Flags, Form, MAX_ENTRIES, Want};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, Item, ItemConst, MetaNameValue, Token, Type, Variant, braced};

use crate::evaluate::{Integer, constant_value, number, text};
use crate::source::Source;

/// The declarations of each Java class's constants, by the name of the class.
#[derive(Default)]
pub struct Constants(pub BTreeMap<String, String>);

pub fn read(sources: &[Source]) -> Result<Constants> {
    let mut constants = Constants::default();
    for source in sources {
        (constants.add_file(source)).with_context(|| format!("cannot read {}", source.name))?;
    }
    for form in Form::ALL {
        constants.add_member("Form", &format!("{form:?}"), form as i128);
    }
    for want in Want::ALL {
        constants.add_member("Want", &format!("{want:?}"), want as i128);
    }
    for (name, flag) in Flags::all().iter_names() {
        constants.add_member("Flags", name, flag.bits().into());
    }
    constants.add("Protocol", format!("int MAX_ENTRIES = {MAX_ENTRIES}"));
    Ok(constants)
}

impl Constants {
    fn add_file(&mut self, source: &Source) -> Result<()> {
        for SharedEnums(enums) in source.uses_of("shared_enums")? {
            for (name, members) in enums {
                self.add_enum(source, &name.to_string(), &members)?;
            }
        }
        for item in &source.items {
            if let Item::Const(constant) = item
                && let Some(place) = java_place(&constant.attrs)
            {
                (self.add_constant(source, place, constant))
                    .with_context(|| format!("cannot give Java {}", constant.ident))?;
            } else if let Item::Enum(declared) = item
                && let Some(class) = java_place(&declared.attrs)
            {
                self.add_enum(source, class, &declared.variants)?;
            }
        }
        Ok(())
    }

    fn add_enum<'a>(
        &mut self,
        source: &Source,
        class: &str,
        members: impl IntoIterator<Item = &'a Variant>,
    ) -> Result<()> {
        let mut next = 0;
        for member in members {
            if let Some((_, given)) = &member.discriminant {
                next = number(source, given)?;
            }
            self.add_member(class, &member.ident.to_string(), next);
            next += 1;
        }
        Ok(())
    }

    fn add_member(&mut self, class: &str, member: &str, value: i128) {
        let name = member.to_shouty_snake_case();
        self.add(class, format!("int {name} = {value}"));
    }

    /// A `usize` is a count or an offset, which Java keeps in an `int`. Any other number keeps its
    /// bits, so `u32::MAX` is -1.
    fn add_constant(&mut self, source: &Source, place: &str, constant: &ItemConst) -> Result<()> {
        let own_name = constant.ident.to_string();
        let (class, name) = place.split_once('.').unwrap_or((place, &own_name));
        let value = constant_value(source, constant)?;
        let declaration = match &*constant.ty {
            Type::Path(declared) if declared.path.is_ident("usize") => {
                format!("int {name} = {}", i32::try_from(value)?)
            }
            other if Integer::of(other)?.bits == 64 => format!("long {name} = {}L", value as i64),
            _ => format!("int {name} = {}", value as i32),
        };
        self.add(class, declaration);
        Ok(())
    }

    fn add(&mut self, class: &str, declaration: String) {
        let members = self.0.entry(class.into()).or_default();
        let _ = writeln!(members, "  public static final {declaration};");
    }
}

/// What follows `java:` in an item's mark.
fn java_place(attributes: &[Attribute]) -> Option<&'static str> {
    let docs = attributes.iter().filter(|each| each.path().is_ident("doc"));
    docs.filter_map(|doc| doc.parse_args::<MetaNameValue>().ok())
        .find_map(|alias| text(&alias.value).ok()?.strip_prefix("java:"))
}

struct SharedEnums(Vec<(Ident, Vec<Variant>)>);

impl Parse for SharedEnums {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut enums = Vec::new();
        while !input.is_empty() {
            input.call(Attribute::parse_outer)?;
            let name = input.parse()?;
            let inside;
            braced!(inside in input);
            let members = inside.parse_terminated(Variant::parse, Token![,])?;
            enums.push((name, Vec::from_iter(members)));
        }
        Ok(Self(enums))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declarations(text: &str, class: &str) -> Result<Vec<String>> {
        let constants = read(&[Source::parse("test.rs", text)?])?;
        let bare = |line: &str| line.replace("  public static final ", "");
        Ok(constants.0[class].lines().map(bare).collect())
    }

    #[test]
    fn a_marked_constant_keeps_its_bits_and_an_unmarked_one_stays_in_rust() {
        let text = r#"
            #[doc(alias = "java:Limits")] const DEPTH: usize = 1 << 10;
            const PRIVATE: usize = 7;
            /// Its comment.
            #[doc(alias = "java:Limits.NOTHING")] pub const NO_SCOPE: u32 = u32::MAX;
            #[doc(alias = "java:Limits")] const FLAG: u8 = 0x80;
            #[doc(alias = "java:Limits")] const TOP: u64 = 1 << 63;
        "#;
        assert_eq!(
            declarations(text, "Limits").unwrap(),
            [
                "int DEPTH = 1024;",
                "int NOTHING = -1;",
                "int FLAG = 128;",
                "long TOP = -9223372036854775808L;"
            ]
        );
    }

    #[test]
    fn an_enum_is_numbered_as_the_compiler_numbers_it() {
        let text = r#"
            shared_enums! { /** Its comment. */ Op { /** And this. */ Call, GetAttr, } }
            #[doc(alias = "java:Kind")] enum Element { First, Jump = 5, After }
        "#;
        let members = |class| declarations(text, class).unwrap();
        assert_eq!(members("Op"), ["int CALL = 0;", "int GET_ATTR = 1;"]);
        assert_eq!(
            members("Kind"),
            ["int FIRST = 0;", "int JUMP = 5;", "int AFTER = 6;"]
        );
    }

    #[test]
    fn a_size_that_no_int_holds_is_refused() {
        let text = r#"#[doc(alias = "java:Limits")] const HUGE: usize = 1 << 31;"#;
        let refusal = format!("{:#}", declarations(text, "Limits").unwrap_err());
        assert!(refusal.starts_with("cannot read test.rs: cannot give Java HUGE"));
    }
}
