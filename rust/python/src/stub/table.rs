//! What each living stub stands for, by the stub's address.

use once_cell::sync::OnceCell;
use pyo3::Python;

use super::{Address, Stub};
use crate::{Object, SharedMap};

/// What the table keeps for a stub.
pub trait Entry: Copy + Send + Sync + 'static {
    /// Called as the stub is freed, once it has left the table. It must not run Python code.
    fn forgotten(self, py: Python<'_>, stub: Address);
}

/// It keeps no stub alive.
pub struct Table<E>(SharedMap<Address, E>);

trait Forgets: Sync {
    fn forget(&self, py: Python<'_>, stub: Address);
}

/// CPython gives a destructor nothing but the object, so one table has all the process's stubs.
static INSTALLED: OnceCell<&'static dyn Forgets> = OnceCell::new();

#[inline]
pub(super) fn forget(py: Python<'_>, stub: Address) {
    if let Some(table) = INSTALLED.get() {
        table.forget(py, stub);
    }
}

impl<E: Entry> Forgets for Table<E> {
    fn forget(&self, py: Python<'_>, stub: Address) {
        if let Some(entry) = self.0.remove(py, &stub) {
            entry.forgotten(py, stub);
        }
    }
}

impl<E: Entry> Table<E> {
    #[allow(clippy::new_without_default, reason = "it is made in constants")]
    pub const fn new() -> Self {
        Self(SharedMap::new())
    }

    /// Makes this the table that hears of each stub's death, unless there is one.
    pub fn install(&'static self) {
        INSTALLED.get_or_init(|| self);
    }

    /// # Panics
    /// Unless this is the table that is installed.
    #[inline]
    pub fn insert(&self, stub: &Stub<'_>, entry: E) {
        assert!((INSTALLED.get()).is_some_and(|installed| std::ptr::addr_eq(*installed, self)));
        self.0.insert(stub.0.py(), Address::of(&stub.0), entry);
    }

    #[inline]
    pub fn get(&self, object: &Object<'_>) -> Option<E> {
        self.0
            .get(object.py(), &Address::of(object), |entry| *entry)
    }

    /// The stub at that address, unless it has begun to die. `update` then gets its entry.
    #[inline]
    pub fn revive<'py>(
        &self,
        py: Python<'py>,
        stub: Address,
        update: impl FnOnce(&mut E),
    ) -> Option<Object<'py>> {
        self.0.update(py, &stub, |entry| {
            // SAFETY: only a `Stub` is entered, and its destructor removes it under this same lock.
            unsafe { stub.revive(py) }.inspect(|_| update(entry))
        })?
    }
}
