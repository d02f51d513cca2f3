//! The numbers that Java, Rust and the `jynx` package agree on. `jynx-codegen` writes Java's copies.

/// In place of a reply's end: Python calls Java, as the context's question says.
#[doc(alias = "java:Protocol")]
pub const QUESTION: i32 = -1;
/// As [`QUESTION`], in the spare context whose number is the other half of the word.
#[doc(alias = "java:Protocol")]
pub const SPARE_QUESTION: i32 = -2;
/// In place of a reply's end: there is no reply, and the high half says why.
#[doc(alias = "java:Protocol")]
pub const UNANSWERED: i32 = 0;

/// A request's code is its [`Op`], the `Want` of its result, and its depth.
#[doc(alias = "java:Protocol")]
pub const WANT_SHIFT: u32 = 8;
#[doc(alias = "java:Protocol")]
pub const DEPTH_SHIFT: u32 = 16;
#[doc(alias = "java:Protocol")]
pub const DEPTH_MASK: u32 = 0x7fff;
/// Set in a request's code if it is to leave no link's change to another operation. Java has the
/// code in the low half of a `long`.
#[doc(alias = "java:Protocol")]
pub const TAKES_ALL: u64 = 1 << 31;
/// Set in a reply's status byte when changes follow the result.
#[doc(alias = "java:Protocol")]
pub const CHANGES_FOLLOW: u8 = 0x80;

/// An upcall's header is its [`Upcall`], and above that its operands' count or their kinds.
#[doc(alias = "java:Protocol")]
pub const OPERANDS_SHIFT: u32 = 8;
/// The bits for each operand's [`Word`].
#[doc(alias = "java:Protocol")]
pub const KIND_BITS: usize = 4;
/// The target of [`Upcall::Synchronise`] is its step, and above that a depth.
#[doc(alias = "java:Protocol")]
pub const STEP_BITS: u32 = 8;
/// As a target: the namespace whose operation this thread is running.
#[doc(alias = "java:Protocol")]
const CALLING_NAMESPACE: i32 = -1;
/// The namespace of no session, whose streams are `System.out` and `System.err`.
#[doc(alias = "java:Protocol")]
const COMMON_NAMESPACE: i32 = 0;

// What a Python object can serve as, when it is an argument of a Java method.
#[doc(alias = "java:Traits.ITEMS")]
const HAS_ITEMS: i32 = 1;
#[doc(alias = "java:Traits.MAPPING")]
const IS_MAPPING: i32 = 2;
#[doc(alias = "java:Traits.CLASS")]
const IS_CLASS: i32 = 4;
#[doc(alias = "java:Traits.ONE_SHOT")]
const IS_ONE_SHOT: i32 = 8;
/// From this bit on, three hold its [`Sort`].
#[doc(alias = "java:Traits")]
const FIRST_SORT: i32 = 4;
/// From this bit on, there is one for each count of arguments that it can be called with.
#[doc(alias = "java:Traits")]
const FIRST_ARITY: i32 = 7;
#[doc(alias = "java:Traits")]
const ARITIES: i32 = 23;

/// The numbers that `jynx._native` has, each under its name.
pub fn for_python() -> impl Iterator<Item = (&'static str, i32)> {
    macro_rules! named {
        ($($name:ident),+) => { [$((stringify!($name), $name)),+] };
    }
    let numbered = |names: &'static [&str]| names.iter().copied().zip(0..);
    let traits = named![
        HAS_ITEMS,
        IS_MAPPING,
        IS_CLASS,
        IS_ONE_SHOT,
        FIRST_SORT,
        FIRST_ARITY,
        ARITIES
    ];
    (numbered(Upcall::NAMES).chain(numbered(SubclassMember::NAMES)))
        .chain(numbered(Sort::NAMES))
        .chain(traits)
        .chain(named![CALLING_NAMESPACE, COMMON_NAMESPACE])
}

/// Where the header, the target and the span of a call into Java are, from a context's address.
#[doc(alias = "java:ContextLayout")]
pub const QUESTION_AT: usize = 0;
#[doc(alias = "java:ContextLayout")]
#[allow(dead_code, reason = "the core writes the three words as one")]
const TARGET_AT: usize = QUESTION_AT + size_of::<i64>();
#[doc(alias = "java:ContextLayout")]
#[allow(dead_code, reason = "the core writes the three words as one")]
const SPAN_AT: usize = TARGET_AT + size_of::<i64>();
/// The namespace whose code makes that call.
#[doc(alias = "java:ContextLayout")]
pub const NAMESPACE_AT: usize = 24;
/// The address of a virtual thread's locals.
#[doc(alias = "java:ContextLayout")]
pub const LOCALS_AT: usize = 32;
/// Java's number for a spare context.
#[doc(alias = "java:ContextLayout")]
pub const SPARE_AT: usize = 40;
/// A spare context's count of moves.
#[doc(alias = "java:ContextLayout")]
pub const MOVES_AT: usize = 48;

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
                /// As Java and Python spell the members.
                #[allow(dead_code, reason = "Python only knows some enums")]
                pub const NAMES: &[&str] =
                    jynx_typemap::paste!(&[$(stringify!([<$member:snake:upper>]),)+]);

                #[inline(always)]
                #[allow(dead_code, reason = "some enums only travel towards Java")]
                pub fn numbered(number: u8) -> Option<Self> {
                    // Comparisons compile to nothing, where indexing `ALL` would be a load.
                    $(if number == Self::$member as u8 {
                        return Some(Self::$member);
                    })+
                    None
                }
            }
        )+
    };
}
pub(crate) use shared_enums;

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
        /// object, name, an earlier result. Absent if that is the result again, or the same method.
        GetAttrAgain,
        /// object, key
        GetItem,
        /// object
        Length,
        /// object, an offset among its mirrored fields. Gives that word, for Java in another process.
        ReadField,
        /// mapping, key. Absent if there is no such key, which is never inserted.
        Lookup,
        /// object. Absent if it stays wrapped.
        Convert,
        /// object
        EntryOf,
        /// iterable, limit, whether to give keys and values, how many items of a list were taken
        Iterate,
        /// iterator, and the rest as for `Iterate`
        Next,
        /// object, a kind of element. Absent unless its items are numbers of one kind.
        Pack,
        /// object. Gives the layout of its buffer, and a handle that keeps the memory.
        Share,
        /// bytes, format. Gives a `memoryview` and its address, for Java to fill.
        NewBuffer,
        /// string. Gives its number for `Form::Name`.
        Intern,
        /// Handles, untagged. With none, it drops what ended threads have left.
        Release,
        /// a root's number, untagged; module, name, value
        Link,
        /// Ends every root of the operation's scope.
        UnlinkGlobals,
        /// proposals to empty, or None; a count; for each link its stub, address, scope, stamp and any
        /// proposal
        Settle,
        /// a link's stub, address and version, then contents. Absent if Python has changed it too.
        Refresh,
        /// Does nothing, so that the reply has only the links' changes.
        Collect,
        /// Gives the changes to the arguments of the operation that is calling Java.
        CollectArguments,
        /// a mirror's number. Java did not take that change, so Python is to give it again.
        RetractArgument,
        /// a mirror's number, then contents. As `Refresh`.
        RefreshArgument,
        /// whether Java collects its heap during the pass, how many references it may follow.
        /// Gives how many it followed. Absent if there are more.
        FindCycles,
        /// text, which becomes a `tracing` event
        Log,
        /// Gives what `malloc` has free, in Python's process, back to the system.
        ReturnMemory,
        /// object, a plan. Gives parts.
        ReadParts,
        /// callable, inputs, a plan for each result. Gives parts.
        CallEach,
    }

    /// What Python asks of Java. Each has a number as its target, and operands.
    Upcall {
        /// a graph's bytes, and as the target whether to collect. Gives the exposed nodes that died.
        Weaken,
        /// the bytes of handles
        Strengthen,
        /// a `Synchronise` step, and above it the depth of the operation whose arguments are meant
        Synchronise,
        /// for each stack frame a function, a file and a line. Python has raised Java's interrupt there.
        Interrupted,
        /// A finaliser has swallowed a `KeyboardInterrupt`. Gives whether it was Java's, which then
        /// comes again.
        InterruptLost,
        /// namespace; whether to stderr, text, whether to flush
        Write,
        /// array or direct buffer. Gives its format, its size, and its address or else what to copy.
        /// It holds any arena of an address.
        DescribeMemory,
        /// a buffer whose arena `DescribeMemory` holds
        ReleaseMemory,
        /// what is copied, the address of a `Job` for it and its copy
        SyncArray,
        /// a view's slot and a member's number; any receiver, arguments
        Call,
        /// as for `Call`, with words in place of values
        CallDirect,
        /// as for `Call`. Gives the member's declarations, as text.
        Signatures,
        /// as for `Call`. Gives the parameters' names, or None unless there is one fixed list of them.
        Parameters,
        /// an object's slot. Gives the view of its class.
        ViewOf,
        /// namespace; a name or a `Class`. Gives a view, or None.
        FindClass,
        /// namespace; name
        HasPackage,
        /// namespace; what an `ObjectOutputStream` wrote
        Deserialise,
        /// view. Gives the number of its class.
        Identify,
        /// view. Gives what its Python type is made from, and the type of any value entry.
        Describe,
        /// view. Gives the members that only a subclass may use.
        DescribeProtected,
        /// views of the supertypes, the class's name, then Java's and Python's for each method
        Extend,
        /// view, value
        Cast,
        /// what `Cast` gave. Gives its value, and the name of its type.
        Uncast,
        /// the component's view, a length or items
        NewArray,
        /// object
        Copy,
        /// object. Gives its value, and the nanoseconds that the value is short by.
        Value,
        /// object, whether to enter or to exit
        Monitor,
        /// throwable. Gives what `printStackTrace` prints.
        StackTrace,
        /// throwable. Gives its cause, as Python would raise it.
        Cause,
        /// list. Gives whether to iterate over it by index.
        IsIndexed,
        /// list or array, start, limit, and True unless fewer items will do. Gives a tuple.
        Fetch,
        /// iterator or enumeration. Gives a tuple, which is empty at the end.
        Next,
        /// list or array, index
        GetItem,
        /// list or array, index, value
        SetItem,
        /// list or array, a slice's start, stop and step, values
        Splice,
        /// list, a slice's start, stop and step
        Delete,
        /// list, a function that gives the new order of its positions, or None to reverse it
        Rearrange,
        /// list, times
        Repeat,
        /// collection or map
        Clear,
        /// list, index; or set; or map. Gives a tuple: the item, a key and its value, or nothing.
        Pop,
        /// map, key, value. Gives the value that the map then has.
        SetDefault,
        /// collection or array, value, start, stop. Gives -1 if it is absent.
        IndexOf,
        /// collection or map, value or key
        Contains,
        /// map, key. Gives a tuple, which is empty if the key is absent.
        LookUp,
        /// map, key, value; or set, value
        Put,
        /// map, set or list, key or value. Gives a tuple, which is empty if the key was absent.
        Discard,
    }

    /// The sorts of Python object that some of Java's types take, beside those with items.
    Sort {
        OtherObject,
        DataFrame,
        BinaryFile,
        TextFile,
        Buffer,
        AsyncIterable,
        ArrayLike,
    }

    /// What Java does about mirrors before and after a call from Python.
    Synchronise {
        TakeArguments,
        TakeLinks,
        RefreshArguments,
        RefreshLinks,
    }

    /// The members of the Java class that is generated for a Python class.
    SubclassMember {
        Construct,
        GeneratedClass,
        RequireConcrete,
    }

    /// Which context the core asks Java for, in place of a question.
    Opening {
        Own,
        Spare,
    }

    /// What a word of a direct call holds.
    Word {
        /// Only as a result: the end of an ordinary reply.
        Message,
        None,
        Bool,
        /// Only as an operand: a number that fits 32 bits.
        Int,
        Long,
        Double,
        /// The offset of text. As a result, its end.
        Text,
        /// A slot. As a result, its class's number is in the high half.
        Stub,
    }

    /// How a node of a plan reads its object. A count follows, and that many operands.
    Step {
        /// want
        Value,
        /// The name of an enum's member.
        Name,
        /// the items' node
        Items,
        /// As `Items`, for a list or a tuple only. Java reads a buffer faster by itself.
        Numbers,
        /// the keys' node, the values' node
        Pairs,
        /// for each field, two names and its node
        Fields,
    }

    /// What comes next in the reply to a plan.
    Part {
        End,
        /// A value follows.
        Value,
        /// A count follows, then that many items, pairs or fields.
        Group,
        NoKey,
        NoAttribute,
        Cycle,
        TooDeep,
    }

    /// Where the numbers that `Op::Pack` found are.
    Packed {
        Doubles,
        Longs,
        /// In the object's own buffer, and not in the frame.
        Shared,
        /// Not packed: each is a value with its tag.
        Tagged,
    }

    /// Where the items after a batch are.
    Rest {
        Nowhere,
        /// After `Op::Iterate`, the iterator follows.
        InIterator,
        /// An exact list is read by position, as its own iterator would read it.
        InList,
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
