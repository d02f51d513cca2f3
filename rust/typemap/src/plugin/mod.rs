//! Types that a separate library adds to a prebuilt Jynx.
//!
//! Declare entries for [`Plugin`] with [`type_map_entry!`], list them with [`export_types!`], and
//! build a `cdylib`. It links to neither CPython nor the JVM, so one binary serves every Python.
//!
//! ```
//! use jynx_typemap::plugin::*;
//!
//! type_map_entry!(FRACTION for Plugin {
//!     type_name: "fractions.Fraction",
//!     py_type: ("fractions", "Fraction"),
//!     jy_class: "com.example.Fraction",
//!     jy_codec: Some("com.example.Fraction.Codec"),
//!     flags: Flags::SYNC_ON_INIT,
//! } sync { jy_init, py_init });
//!
//! fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
//!     crossing.write(object.getattr("numerator")?)?;
//!     crossing.write(object.getattr("denominator")?)?;
//!     Ok(true)
//! }
//!
//! fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
//!     crossing.py_type()?.call(&[crossing.read()?, crossing.read()?])
//! }
//!
//! export_types!(FRACTION);
//! ```

pub mod abi;
mod crossing;
mod export;
#[doc(hidden)]
pub mod host;
mod loaded;
mod rules;

pub use self::crossing::{Crossing, Error, Mirror, Object, Result};
pub use self::rules::check_entry;
#[doc(hidden)]
pub use self::rules::check_list;
pub use crate::{Flags, Incoming, Want, export_types, type_map_entry};

/// The bridge that a plugin's entries are declared for.
pub struct Plugin;

impl crate::Bridge for Plugin {
    type Crossing<'py> = Crossing<'py>;
    type Object<'py> = Object<'py>;
    type Mirror = Mirror;
    type Error = Error;
}

type Entry = crate::TypeMapEntry<Plugin>;

/// Lists a library's entries, and exports the table that Jynx loads them from. An entry that a
/// plugin cannot have, or that repeats another, does not compile.
#[macro_export]
macro_rules! export_types {
    ($($entry:expr),+ $(,)?) => {
        #[cfg(panic = "abort")]
        compile_error!("a plugin must not be built with panic = \"abort\", which would end the JVM");

        const _: () = if let Err(problem) = $crate::plugin::check_list(&[$(&$entry),+]) {
            panic!("{}", problem)
        };

        #[doc(hidden)]
        #[unsafe(no_mangle)]
        pub static JYNX_PLUGIN: $crate::plugin::abi::PluginTable =
            $crate::plugin::abi::PluginTable::of(&[$($crate::plugin::abi::RawEntry::of(&$entry)),+]);
    };
}
