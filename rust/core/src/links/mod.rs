//! Mirrors that outlive the operation that made them, and so stay *linked* to their Java originals.
//!
//! A link belongs to a scope. Scope [`KEPT`] has the mirrors that Python has kept, and every operation
//! ends with a look at it. Each namespace has a scope for its globals, which only its own operations
//! look at.
//!
//! A plugin's collection has no quick probe and cannot mark itself, so each look runs its `py_check`.
//!
//! A change is only a proposal: the link keeps its snapshot until Java has taken the change and
//! settled the link. Versions tell which of two threads' proposals is out of date. So no lock is held
//! between the steps, and a step that fails is made again by the next operation.

mod calls;
mod journal;
mod native;
mod ops;
mod review;
mod scopes;
mod table;
mod visit;

pub use self::calls::{around_call, lending, must_synchronise};
pub use self::native::install;
pub use self::ops::run;
pub use self::review::{audit, while_collectable};
pub use self::scopes::Scopes;
pub use self::table::Table;
pub use self::visit::Visit;

/// Any other scope is a namespace's number.
#[doc(alias = "java:Scope")]
pub const KEPT: u32 = 0;
/// As a link's scope, it has ended. As an operation's, that is a step of a synchronisation, and looks
/// at no link.
#[doc(alias = "java:Scope.NONE")]
pub const NO_SCOPE: u32 = u32::MAX;
