//! What a Jynx type is made of: its entry, its sync functions, and the frame that values cross in.
//!
//! Nothing here depends on a Python version or on JNI. To add types from a crate of your own, see
//! [`plugin`].

mod entry;
mod frame;
mod macros;
pub mod plugin;
mod reader;
mod tag;

pub use entry::{Bridge, Flags, Incoming, Pattern, SyncFunctions, TypeMapEntry, Want};
pub use frame::{Frame, FrameError, MAX_MESSAGE_BYTES, Message, Scope};
#[doc(hidden)]
pub use pastey::paste;
pub use reader::{Reader, split_trailer};
pub use tag::{Form, MAX_ENTRIES, Tag, TmeIndex};

/// The text of a panic that was caught.
#[doc(hidden)]
pub fn panic_message(payload: &(dyn std::any::Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    (owned.or(payload.downcast_ref::<&str>().copied())).unwrap_or("no message")
}
