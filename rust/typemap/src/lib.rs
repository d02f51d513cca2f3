//! What a Jynx type is made of: its entry, its sync functions, and the frame that values cross in.
//!
//! Nothing here depends on a Python version or on JNI.

mod entry;
mod frame;
mod macros;
mod reader;
mod tag;

pub use entry::{Bridge, Flags, Incoming, Pattern, SyncFunctions, TypeMapEntry, Want};
pub use frame::{Frame, FrameError, MAX_MESSAGE_BYTES};
#[doc(hidden)]
pub use pastey::paste;
pub use reader::{Reader, split_trailer};
pub use tag::{Form, MAX_ENTRIES, Tag, TmeIndex};
