//! Creates the JVM, for a process that is Python's.

use std::error::Error;
use std::path::Path;

use jni::strings::JNIString;
use jni::{InitArgsBuilder, JavaVM, jni_sig, jni_str};
use jynx_os::{libraries, signals};

use crate::Register;
use crate::upcall::attach_until_end;

/// Creates the JVM, has `register` bind the native methods of the class `natives`, and calls the
/// `static void start()` of the class `starter`. This thread stays attached.
///
/// # Safety
/// `register` must suit that class.
pub unsafe fn create_jvm(
    java_home: &Path,
    options: &[String],
    is_main_thread: bool,
    [natives, starter]: [&str; 2],
    register: Register,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let arguments = options
        .iter()
        .fold(InitArgsBuilder::new(), |all, it| all.option(it));
    let arguments = arguments.build()?;
    libraries::expect_jvm(java_home);
    let library = || Ok(java_home.join(libraries::JVM_IN_JAVA_HOME));
    let vm = signals::admitting_jvm(|| JavaVM::with_libjvm(arguments, library))?;
    // The crate's own attachment would be undone at the exit, even by a forked child.
    vm.detach_current_thread()?;
    // SAFETY: the VM is running, and this thread has just been detached.
    unsafe { attach_until_end(vm.get_raw(), is_main_thread) }.map_err(|it| it.to_string())?;
    vm.with_local_frame(4, |env| {
        let class = env.find_class(JNIString::new(natives))?;
        // SAFETY: the env is this thread's, and the caller vouches for the function.
        if !unsafe { register(jni::EnvUnowned::from_raw(env.get_raw()), class) } {
            return Err(jni::errors::Error::JavaException);
        }
        let starter = JNIString::new(starter);
        env.call_static_method(starter, jni_str!("start"), jni_sig!("()V"), &[])
            .map(drop)
    })
    .map_err(|error| {
        let _ = vm.with_local_frame(1, |env| {
            env.exception_describe();
            jni::errors::Result::Ok(())
        });
        error.into()
    })
}
