//! Plugins that are already built depend on these numbers. Lines may be added, and never changed.

use std::mem::offset_of;

use jynx_typemap::plugin::abi::{CoreTable, Invocation, PluginTable, RawEntry, SYMBOL, Span};
use jynx_typemap::{Flags, Want};

macro_rules! assert_offsets {
    ($table:ty: $($member:ident $offset:literal)+) => {
        $(assert_eq!(offset_of!($table, $member), $offset, stringify!($member));)+
    };
}

#[test]
fn the_members_of_version_1_stay_where_c_has_them() {
    assert_offsets!(Span<u8>: start 0 length 8);
    assert_offsets!(PluginTable: version 0 entry_size 4 entries 8 entry_count 16);
    assert_offsets!(RawEntry:
        type_name 0 py_module 16 py_attribute 32 jy_class 48 jy_subclass 64 jy_codec 80
        truncate_trailing 96 flags 104 data 112 jy_init 120 py_init 128 jy_check 136 jy2py 144
    );
    assert_offsets!(Invocation:
        core 0 call 8 data 16 object 24 mirrored 32 mirrored_length 40 want 48 index 49
    );
    assert_offsets!(CoreTable:
        read 0 write 8 inexact 16 panicked 24 py_type 32 import 40 getattr 48 call 56 is 64
        is_true 72 none 80 new_bool 88 new_int 96 new_float 104 new_str 112 new_bytes 120
        as_int 128 as_float 136 as_str 144 as_bytes 152
    );
}

#[test]
fn the_constants_of_version_1_keep_their_values() {
    assert_eq!(SYMBOL, c"JYNX_PLUGIN");
    assert_eq!(
        [Want::Object, Want::Value, Want::Content].map(|want| want as u8),
        [0, 1, 2]
    );
    let flags = [
        Flags::SYNC_ON_INIT,
        Flags::SYNC_ON_CROSSING,
        Flags::SYNC_ON_CHANGE,
        Flags::TRUNCATED,
        Flags::INIT_SUBCLASSES,
    ];
    assert_eq!(flags.map(|flag| flag.bits()), [1, 2, 4, 8, 16]);
}

#[test]
fn what_version_2_added_stays_where_c_has_it() {
    assert_offsets!(RawEntry: py_check 152 py2jy 160 jy_source 168);
    assert_offsets!(Invocation: snapshot 56);
    assert_offsets!(CoreTable: same_items 160);
}
