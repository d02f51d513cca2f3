//! A generated Java class, and the packages that such classes go in.

use std::fs;
use std::path::Path;

use anyhow::Result;

/// For `TmeIndex`, and for `Builtins`, which calls constructors that the API keeps private.
pub const API: &str = "dev.jynx";
/// For the protocol's numbers.
pub const WIRE: &str = "dev.jynx.internal.wire";
/// Where the codecs are, unless they are nested in a class of the API.
pub const TYPES: &str = "dev.jynx.internal.types";
pub const START: &str = "dev.jynx.internal.start";
pub const CROSSING: &str = "dev.jynx.internal.crossing";

/// A class of static members.
pub struct Class {
    pub package: &'static str,
    pub name: String,
    pub summary: &'static str,
    pub is_public: bool,
    pub members: String,
}

impl Class {
    pub fn write(&self, root: &Path) -> Result<()> {
        let Self {
            package,
            name,
            summary,
            members,
            ..
        } = self;
        let access = if self.is_public { "public " } else { "" };
        let source = format!(
            "// Generated from Jynx's core. Do not edit.\npackage {package};\n\n/** {summary} */\n\
             {access}final class {name} {{\n  private {name}() {{}}\n\n{members}}}\n"
        );
        let folder = root.join(package.replace('.', "/"));
        fs::create_dir_all(&folder)?;
        Ok(fs::write(folder.join(format!("{name}.java")), source)?)
    }
}
