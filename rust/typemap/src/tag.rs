//! The two bytes in front of every value in a frame: its entry, and the form it travels in.

/// An entry's position in the registry.
pub type TmeIndex = u8;

/// How many entries the registry can hold.
pub const MAX_ENTRIES: usize = TmeIndex::MAX as usize + 1;

/// A tag has the index in its low bits, and the form above them.
#[doc(alias = "java:Protocol")]
const FORM_SHIFT: u32 = 8;
#[doc(alias = "java:Protocol")]
const INDEX_MASK: u16 = (1 << FORM_SHIFT) - 1;
const _: () = assert!(INDEX_MASK == TmeIndex::MAX as u16);

/// How a value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Form {
    /// Whatever the entry's `jy_init` writes or its `py_init` reads.
    Content,
    /// A handle (`u64`) to a Python object.
    Peer,
    /// A handle (`u64`) to an instance of a subclass of the entry's type. From Java, how to make one.
    SubclassPeer,
    /// The number (`u32`) of a mirrored collection that both sides already know.
    Mirror,
    /// In a write-back, the position (`u32`) that the element had when it crossed.
    Kept,
    /// As `Content`, for a collection whose changes are not written back.
    Detached,
    /// The number (`u32`) of an interned string.
    Name,
    /// In place of the first item of a collection: every item is this entry's content, untagged.
    Run,
    /// As `Content`, for a collection that Java cannot change, and that is therefore never linked.
    Unmodifiable,
    /// The address (`u64`) of a mirror that is linked already.
    Linked,
    /// In a write-back, the number and the position (`u32`s) that the element has in some mirror's
    /// snapshot. The element follows.
    Moved,
    /// In a write-back, the text of why the element cannot cross.
    Refused,
}

impl Form {
    pub const ALL: [Self; 12] = [
        Self::Content,
        Self::Peer,
        Self::SubclassPeer,
        Self::Mirror,
        Self::Kept,
        Self::Detached,
        Self::Name,
        Self::Run,
        Self::Unmodifiable,
        Self::Linked,
        Self::Moved,
        Self::Refused,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    pub index: TmeIndex,
    pub form: Form,
}

impl Tag {
    #[inline]
    pub const fn new(index: TmeIndex, form: Form) -> Self {
        Self { index, form }
    }

    #[inline]
    pub const fn to_bits(self) -> u16 {
        (self.form as u16) << FORM_SHIFT | self.index as u16
    }

    #[inline]
    pub fn from_bits(bits: u16) -> Option<Self> {
        let (form, index) = (bits >> FORM_SHIFT, (bits & INDEX_MASK) as TmeIndex);
        // A match, which compiles to nothing, where indexing `Form::ALL` would be a load.
        let form = match form {
            0 => Form::Content,
            1 => Form::Peer,
            2 => Form::SubclassPeer,
            3 => Form::Mirror,
            4 => Form::Kept,
            5 => Form::Detached,
            6 => Form::Name,
            7 => Form::Run,
            8 => Form::Unmodifiable,
            9 => Form::Linked,
            10 => Form::Moved,
            11 => Form::Refused,
            _ => return None,
        };
        Some(Self::new(index, form))
    }
}
