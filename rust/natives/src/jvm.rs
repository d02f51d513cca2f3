//! What Java cannot do to its own threads, objects and process.

use jynx_jvm::{Class, Member, Object, Result, Runnable, native_methods};
use jynx_os::{memory, stack};

native_methods!(
    /// Runs the action above a native frame, which keeps a virtual thread on its carrier.
    fn run_pinned(action: Runnable<'_>) -> Result<()> {
        action.run()
    }

    /// Enters or exits a monitor, which stays that way when this returns.
    fn monitor(object: Object<'_>, enter: bool) -> Result<()> {
        match enter {
            true => object.enter_monitor(),
            false => object.exit_monitor(),
        }
    }

    /// A field, a method or a constructor, for which no other member's classes need be there.
    fn reflect(
        owner: Class<'_>,
        name: String,
        descriptor: String,
        is_static: bool,
    ) -> Result<Member> {
        owner.reflect(&name, &descriptor, is_static)
    }

    /// Whether this thread's stack has the room to serve another of Python's calls.
    fn has_stack_for_call() -> bool {
        thread_local!(static FLOOR: usize = stack::own_bounds().unwrap_or_default().start);
        stack::pointer().wrapping_sub(FLOOR.with(|it| *it)) >= stack::for_call_into_jvm()
    }

    /// Of the process with this id, or with 0 of the JVM. Returns 0 if the system does not say.
    fn resident_bytes(process: i64) -> i64 {
        let process = match process {
            0 => std::process::id(),
            other => other as u32,
        };
        memory::resident_bytes(process).unwrap_or(0) as i64
    }

    /// Gives the memory that `malloc` has free back to the system.
    fn return_free_memory() {
        memory::return_free();
    }

    /// Collects the Java heap, even if `System.gc()` is disabled.
    fn force_collection() -> Result<()> {
        jynx_jvm::force_collection()
    }
);
