//! The two macros: one declares an entry, the other lists entries and numbers them.

/// Declares an entry as a constant. Members left out take [`TypeMapEntry::DEFAULTS`], and an
/// inconsistent entry does not compile.
///
/// ```
/// # use jynx_typemap::{Bridge, type_map_entry};
/// # struct Core;
/// # impl Bridge for Core { type Crossing<'py> = (); type Object<'py> = (); type Mirror = (); type Error = (); }
/// type_map_entry!(MODULE for Core {
///     type_name: "module",
///     py_type: ("types", "ModuleType"),
/// });
/// assert_eq!(MODULE.pattern(), jynx_typemap::Pattern::Wrapped);
/// ```
///
/// ```compile_fail,E0080
/// # use jynx_typemap::{Bridge, type_map_entry};
/// # struct Core;
/// # impl Bridge for Core { type Crossing<'py> = (); type Object<'py> = (); type Mirror = (); type Error = (); }
/// type_map_entry!(MODULE for Core {
///     type_name: "module",
///     py_type: ("types", "ModuleType"),
///     flags: jynx_typemap::Flags::SYNC_ON_CHANGE,
/// });
/// ```
///
/// [`TypeMapEntry::DEFAULTS`]: crate::TypeMapEntry::DEFAULTS
#[macro_export]
macro_rules! type_map_entry {
    ($name:ident for $bridge:ty {
        $($member:ident: $value:expr,)*
    } $(sync { $($slot:ident $(: $function:expr)?),* $(,)? })?) => {
        #[allow(clippy::needless_update)]
        pub const $name: $crate::TypeMapEntry<$bridge> = $crate::TypeMapEntry {
            $($member: $value,)*
            sync: $crate::SyncFunctions {
                $($($slot: Some($crate::sync_function!($slot $(, $function)?)),)*)?
                ..$crate::SyncFunctions::NONE
            },
            ..$crate::TypeMapEntry::DEFAULTS
        };
        const _: () = if let Err(problem) = $name.check() {
            panic!("{}", problem)
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! sync_function {
    ($slot:ident) => {
        $slot
    };
    ($slot:ident, $function:expr) => {
        $function
    };
}

/// Lists the builtin entries, file by file. It declares the modules, and derives `BUILTINS` and
/// each `TME_INDEX_*` from the order of the list.
#[macro_export]
macro_rules! type_map {
    ($bridge:ty; $($module:ident: $($name:ident),+;)+) => {
        $(mod $module;)+

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($($name,)+)+ }

        $crate::paste! { $($(
            #[allow(dead_code)]
            pub const [<TME_INDEX_ $name>]: $crate::TmeIndex = Position::$name as $crate::TmeIndex;
        )+)+ }

        pub static BUILTINS: [$crate::TypeMapEntry<$bridge>; [$($(Position::$name,)+)+].len()] =
            [$($($module::$name,)+)+];
    };
}
