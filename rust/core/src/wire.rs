//! The numbers that Java and Rust agree on. Java's copies are generated from these lists.

/// Declares an enum whose members Java sees as the constants of a class of the same name.
macro_rules! shared_enums {
    ($($(#[$doc:meta])* $name:ident { $($(#[$member_doc:meta])* $member:ident,)+ })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[repr(u8)]
            #[allow(dead_code, reason = "some members are only used from Java or Python")]
            pub enum $name { $($(#[$member_doc])* $member,)+ }

            impl $name {
                #[allow(dead_code, reason = "some enums only travel towards Java")]
                pub const ALL: &[Self] = &[$(Self::$member,)+];
            }
        )+

        /// Each enum's name, and its members' names in order.
        pub const ENUMS: &[(&str, &[&str])] =
            &[$((stringify!($name), &[$(stringify!($member),)+]),)+];
    };
}

shared_enums! {
    /// What Java asks of Python. The operands are listed; keywords' names come last.
    Op {
        /// callable, arguments
        Call,
        /// name, receiver, arguments
        Invoke,
        /// module's name, function's name, arguments
        CallInModule,
        /// object, name
        GetAttr,
        /// object, key
        GetItem,
        /// object
        Length,
        /// mapping, key. Absent if there is no such key, which is never inserted.
        Lookup,
        /// object. Absent if it stays wrapped.
        Convert,
        /// object
        EntryOf,
        /// iterable, limit, whether to give keys and values
        Iterate,
        /// iterator, limit, whether it gives keys and values
        Next,
        /// object. Absent unless its items are numbers of one kind, side by side.
        Pack,
        /// bytes, format. Gives a `memoryview` and its address, for Java to fill.
        NewBuffer,
        /// string. Gives its number for `Form::Name`.
        Intern,
        /// Handles, untagged. With none, it drops what ended threads have left.
        Release,
        /// links, name, value
        Link,
        /// links, a mirror's number. Absent if Python has changed that mirror too.
        Refresh,
        /// links. Gives the names that Python has rebound, then its changes.
        Collect,
        /// links, the numbers of mirrors to forget
        Prune,
        /// whether Java collects its heap during the pass
        FindCycles,
    }

    /// What Python asks of Java. Each has a number as its target, and operands.
    Upcall {
        /// Returns the address of this thread's context, and uses no frame.
        OpenContext,
        /// a graph, whether to collect. Gives the exposed nodes that died.
        Weaken,
        /// handle
        Strengthen,
        /// namespace; whether to stderr, text, whether to flush
        Write,
    }

    /// The first byte of a reply.
    Status {
        Value,
        Absent,
        Failure,
    }

    /// Which Java exception a Python exception becomes.
    FailureKind {
        /// Ends the chain of causes.
        End,
        Raised,
        Exit,
        Conversion,
        Closed,
    }
}
