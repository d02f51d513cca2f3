//! One row of the registry: a native type, its JVM class, and how the two are kept in step.

use std::marker::PhantomData;

use crate::TmeIndex;

/// The runtime that an entry's functions work against.
pub trait Bridge: 'static {
    /// One operation's access to the frame.
    type Crossing<'py>;
    /// An owned reference to a Python object.
    type Object<'py>;
    /// A native object that has a JVM counterpart, with what it held at the last sync.
    type Mirror;
    type Error;
}

/// What Java will do with a value, and so how much of it has to cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Want {
    /// Hold it as a `PyObject`: nothing about the object may be lost.
    Object,
    /// Use it as `toJava()` gives it.
    Value,
    /// Convert it with `as(...)`: an instance of a subclass gives its content, if that is exact.
    Content,
}

impl Want {
    pub const ALL: [Self; 3] = [Self::Object, Self::Value, Self::Content];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Wrapped,
    Mirrored,
    PartlyMirrored,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u32 {
        /// The state is copied when the counterpart is made, by `jy_init` or `py_init`.
        const SYNC_ON_INIT = 1;
        /// `jy_check` and `jy2py` run each time the JVM object crosses again.
        const SYNC_ON_CROSSING = 1 << 1;
        /// When an operation ends, `py_check` runs, and `py2jy` if it saw a change.
        const SYNC_ON_CHANGE = 1 << 2;
        /// The native object is the header and `truncate_trailing` bytes, and no more.
        const TRUNCATED = 1 << 3;
        /// `jy_init` also takes instances of subclasses, which otherwise stay wrapped.
        const INIT_SUBCLASSES = 1 << 4;
        /// The objects are Java's, and Python holds stubs of them.
        const STUB = 1 << 5;
    }
}

/// The value that a `py_init` is asked to read.
#[derive(Clone, Copy)]
pub struct Incoming<'py> {
    /// Its entry, for functions that serve several.
    pub index: TmeIndex,
    // A function pointer's result can only use a lifetime that a plain parameter names.
    lifetime: PhantomData<&'py ()>,
}

impl Incoming<'_> {
    pub const fn new(index: TmeIndex) -> Self {
        Self {
            index,
            lifetime: PhantomData,
        }
    }
}

type Outcome<B, T> = Result<T, <B as Bridge>::Error>;
type Crossing<'py, B> = <B as Bridge>::Crossing<'py>;
type Object<'py, B> = <B as Bridge>::Object<'py>;
type Mirror<B> = <B as Bridge>::Mirror;

type JyInit<B> = for<'py> fn(&mut Crossing<'py, B>, &Object<'py, B>, Want) -> Outcome<B, bool>;
type PyInit<B> = for<'py> fn(&mut Crossing<'py, B>, Incoming<'py>) -> Outcome<B, Object<'py, B>>;
type Update<B> = for<'py> fn(&mut Crossing<'py, B>, &mut Mirror<B>) -> Outcome<B, ()>;
type Check<B> = for<'py> fn(&mut Crossing<'py, B>, &Mirror<B>) -> Outcome<B, bool>;

pub struct SyncFunctions<B: Bridge> {
    /// Writes what Java makes the counterpart from. `false` declines: the object stays wrapped.
    pub jy_init: Option<JyInit<B>>,
    /// Reads what Java wrote, and makes the native counterpart.
    pub py_init: Option<PyInit<B>>,
    /// Writes what Java brings its object up to date from.
    pub py2jy: Option<Update<B>>,
    /// Reads the JVM object's state into the native one, in place.
    pub jy2py: Option<Update<B>>,
    /// Whether the native object changed since the last sync.
    pub py_check: Option<Check<B>>,
    /// Whether the JVM object did, going by what Java wrote.
    pub jy_check: Option<Check<B>>,
}

impl<B: Bridge> SyncFunctions<B> {
    pub const NONE: Self = Self {
        jy_init: None,
        py_init: None,
        py2jy: None,
        jy2py: None,
        py_check: None,
        jy_check: None,
    };
}

pub struct TypeMapEntry<B: Bridge> {
    pub type_name: &'static str,
    /// The module and attribute that hold the type. Naming it does not import the module.
    pub py_type: (&'static str, &'static str),
    /// The class of what `toJava()` gives.
    pub jy_class: &'static str,
    /// The class of the peer for an instance of a subclass. The peer of any other instance is then
    /// a `jy_class`.
    pub jy_subclass: Option<&'static str>,
    /// The JVM classes and interfaces whose instances arrive in Python as this type.
    pub jy_sources: &'static [&'static str],
    /// The class that is Java's half of the sync functions. Without one, and for a collection, the
    /// peer is a `jy_class`.
    pub jy_codec: Option<&'static str>,
    pub sync: SyncFunctions<B>,
    /// How many bytes after the object header are mirrored, for a partly mirrored type.
    pub truncate_trailing: usize,
    pub flags: Flags,
}

impl<B: Bridge> TypeMapEntry<B> {
    /// What an entry leaves unsaid: a wrapped type with a plain peer.
    pub const DEFAULTS: Self = Self {
        type_name: "",
        py_type: ("", ""),
        jy_class: "dev.jynx.PyObject",
        jy_subclass: None,
        jy_sources: &[],
        jy_codec: None,
        sync: SyncFunctions::NONE,
        truncate_trailing: 0,
        flags: Flags::empty(),
    };

    pub const fn pattern(&self) -> Pattern {
        if self.truncate_trailing > 0 {
            Pattern::PartlyMirrored
        } else if self.flags.contains(Flags::SYNC_ON_INIT) {
            Pattern::Mirrored
        } else {
            Pattern::Wrapped
        }
    }

    /// Says what is inconsistent about the entry, if anything is.
    pub const fn check(&self) -> Result<(), &'static str> {
        let (sync, flags) = (&self.sync, self.flags);
        let follows_java = sync.jy_check.is_some() && sync.jy2py.is_some();
        let follows_python = sync.py_check.is_some() && sync.py2jy.is_some();
        Err(if self.type_name.is_empty() || self.py_type.1.is_empty() {
            "an entry needs type_name and py_type"
        } else if !self.jy_sources.is_empty() && self.jy_codec.is_none() {
            "jy_sources needs jy_codec"
        } else if sync.jy_init.is_some() && self.jy_codec.is_none() {
            "jy_init needs jy_codec"
        } else if flags.contains(Flags::SYNC_ON_INIT) && sync.py_init.is_none() {
            "SYNC_ON_INIT needs py_init"
        } else if flags.contains(Flags::INIT_SUBCLASSES) && sync.jy_init.is_none() {
            "INIT_SUBCLASSES needs jy_init"
        } else if flags.contains(Flags::SYNC_ON_CROSSING) != follows_java {
            "jy_check and jy2py go together with SYNC_ON_CROSSING"
        } else if flags.contains(Flags::SYNC_ON_CHANGE) && sync.jy2py.is_none() {
            "SYNC_ON_CHANGE needs jy2py"
        } else if flags.contains(Flags::SYNC_ON_CHANGE) != follows_python {
            "py_check and py2jy go together with SYNC_ON_CHANGE"
        } else if flags.contains(Flags::TRUNCATED) && self.truncate_trailing == 0 {
            "TRUNCATED needs truncate_trailing"
        } else {
            return Ok(());
        })
    }
}
