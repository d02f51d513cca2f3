//! Declares native methods, and binds them to a Java class.

use std::ffi::{CStr, c_void};
use std::marker::PhantomData;

use jni::objects::JClass;
use jni::strings::JNIString;
use jni::{AttachGuard, Env, EnvUnowned, JavaVM, NativeMethod};
use jni_sys::{JNI_ERR, JNI_VERSION_1_8, JNIEnv, jint};

use crate::{Exception, Result};

/// Defines ordinary functions, and a table `NATIVES` that binds each as a static native method.
///
/// ```ignore
/// native_methods!(
///     /// Java's doc comment.
///     fn read_name(context: &Context, is_long: bool) -> Result<Option<String>> { ... }
/// );
/// ```
///
/// Java declares that one as `static native @Nullable String readName(long context, boolean isLong)`.
/// Its signature follows from the types, which [`JavaType`](crate::JavaType) lists.
#[macro_export]
macro_rules! native_methods {
    ($($(#[$attribute:meta])* fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)+) => {
        $($(#[$attribute])* #[inline(always)] fn $name $parameters $(-> $result)? $body)+

        pub const NATIVES: &[$crate::Native] =
            &[$($crate::native_methods!(@bind $name $parameters $($result)?),)+];
    };
    (@bind $name:ident $parameters:tt) => {
        $crate::native_methods!(@bind $name $parameters ())
    };
    (@bind $name:ident ($($parameter:ident: $type:ty),* $(,)?) $result:ty) => {{
        unsafe extern "system" fn entry(
            env: *mut $crate::sys::JNIEnv,
            _: $crate::sys::jclass,
            $($parameter: <$type as $crate::JavaType>::Raw,)*
        ) -> <$result as $crate::JavaType>::Raw {
            // SAFETY: only the JVM calls this, as the method that has these types.
            let caller = unsafe { $crate::Caller::new(&env) };
            caller.run(
                #[inline(always)]
                || {
                    // SAFETY: whoever registered the table has vouched for Java's arguments.
                    $(let $parameter = unsafe { $crate::FromJava::from_java($parameter, caller) }?;)*
                    $crate::IntoJava::into_java($name($($parameter),*), caller)
                },
            )
        }
        $crate::Native {
            name: stringify!($name),
            parameters: &[$(<$type as $crate::JavaType>::DESCRIPTOR),*],
            result: <$result as $crate::JavaType>::DESCRIPTOR,
            function: entry as *mut ::std::ffi::c_void,
        }
    }};
}

/// The call that Java is making, for the conversions of its arguments and its result.
/// It cannot outlive that call, or leave its thread.
#[derive(Clone, Copy)]
pub struct Caller<'call> {
    pub(crate) env: *mut JNIEnv,
    _call: PhantomData<&'call ()>,
}

impl<'call> Caller<'call> {
    /// # Safety
    /// The env must be that of a running call, which the borrow must not outlive.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(env: &'call *mut JNIEnv) -> Self {
        Self {
            env: *env,
            _call: PhantomData,
        }
    }

    /// The `jni` crate's `Env` costs thread-local writes, so only a method that uses it opens one.
    pub(crate) fn with_env<R>(self, action: impl FnOnce(&mut Env<'call>) -> R) -> R {
        // SAFETY: the JVM attached this thread for the call, and guards end in the order of calls.
        let mut guard = unsafe { AttachGuard::from_unowned(self.env) };
        action(guard.borrow_env_mut())
    }
}

/// A row of the table that [`native_methods!`] defines.
pub struct Native {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub result: &'static str,
    pub function: *mut c_void,
}

impl Native {
    fn java_name(&self) -> String {
        let mut words = self.name.split('_');
        let mut name = String::from(words.next().unwrap_or_default());
        for (initial, rest) in words.filter_map(|word| word.split_at_checked(1)) {
            name += &initial.to_ascii_uppercase();
            name += rest;
        }
        name
    }

    fn signature(&self) -> String {
        ["(", &self.parameters.concat(), ")", self.result].concat()
    }
}

/// A library's function that calls [`register`] with its own tables.
pub type Register = unsafe extern "C" fn(EnvUnowned<'_>, JClass<'_>) -> bool;

/// False, with an exception pending, if the class lacks one of the methods.
///
/// # Safety
/// The tables must come from [`native_methods!`], and the class's callers must pass each argument
/// as its [`JavaType`](crate::JavaType) requires.
pub unsafe fn register(env: EnvUnowned<'_>, class: JClass<'_>, tables: &[&[Native]]) -> bool {
    let env = env.as_raw();
    // SAFETY: the types show that both are live, and the caller vouches for the tables.
    unsafe {
        let caller = Caller::new(&env);
        caller.run(|| bind(caller, &class, tables).map(|()| true))
    }
}

/// The body of `JNI_OnLoad`, for a library that Java loads itself.
///
/// # Safety
/// `vm` must be that function's argument. The rest is as for [`register`].
pub unsafe fn register_on_load(vm: *mut jni_sys::JavaVM, class: &CStr, table: &[Native]) -> jint {
    // SAFETY: the caller's promise.
    let vm = unsafe { JavaVM::from_raw(vm) };
    let Ok(env) = vm.with_top_local_frame(|env| Result::Ok(env.get_raw())) else {
        return JNI_ERR;
    };
    // SAFETY: the JVM is loading the library on this thread, and the caller vouches for the table.
    unsafe {
        let caller = Caller::new(&env);
        caller.run(|| {
            bind(caller, &caller.find_class(class)?, &[table]).map_err(|failure| {
                let reason = failure.message().unwrap_or_default();
                Exception::new(c"java/lang/UnsatisfiedLinkError", reason)
            })
        });
    }
    JNI_VERSION_1_8
}

/// # Safety
/// As for [`register`].
unsafe fn bind(caller: Caller<'_>, class: &JClass<'_>, tables: &[&[Native]]) -> Result<()> {
    let described: Vec<_> = (tables.iter().copied().flatten())
        .map(|it| {
            (
                [it.java_name(), it.signature()].map(JNIString::new),
                it.function,
            )
        })
        .collect();
    // SAFETY: the macro took each signature from the types that its function has.
    unsafe {
        let methods: Vec<_> = (described.iter())
            .map(|([name, signature], code)| NativeMethod::from_raw_parts(name, signature, *code))
            .collect();
        Ok(caller.with_env(|env| env.register_native_methods(class, &methods))?)
    }
}

#[cfg(test)]
#[allow(unused_variables, clippy::boxed_local)]
mod tests {
    use std::sync::Arc;

    use crate::{Buffer, Class, DirectBuffer, Object, Result, Runnable};

    native_methods!(
        fn nothing() {}

        fn is_in_range(flag: bool, small: i32, large: i64) -> bool {
            flag
        }

        fn echo(text: String) -> Result<Option<String>> {
            Ok(None)
        }

        fn addresses(lent: &u8, owned: Box<u8>, shared: Arc<u8>) -> Arc<u8> {
            shared
        }

        fn objects(a: Object<'_>, b: Runnable<'_>, c: Buffer<'_>, d: Class<'_>) -> Vec<u8> {
            Vec::new()
        }

        fn view(bytes: Vec<u8>) -> Option<DirectBuffer> {
            None
        }
    );

    /// The signatures are those that `javap -s` prints.
    #[test]
    fn a_declaration_gives_javas_name_and_signature() {
        let described = NATIVES.iter().map(|it| it.java_name() + &it.signature());
        assert_eq!(
            described.collect::<Vec<_>>(),
            [
                "nothing()V",
                "isInRange(ZIJ)Z",
                "echo(Ljava/lang/String;)Ljava/lang/String;",
                "addresses(JJJ)J",
                "objects(Ljava/lang/Object;Ljava/lang/Runnable;Ljava/nio/Buffer;Ljava/lang/Class;)[B",
                "view([B)Ljava/nio/ByteBuffer;",
            ]
        );
    }
}
