//! Run by `./dev matrix fuzz`, which sets `JYNX_PYTHON` and `JYNX_LIBPYTHON`.

#![no_main]

use std::env;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

type Decode = unsafe extern "C" fn(*const u8, usize);

static DECODE: LazyLock<Decode> = LazyLock::new(|| {
    let libpython = env::var_os("JYNX_LIBPYTHON").expect("JYNX_LIBPYTHON is set");
    let core = env::current_exe()
        .expect("a path")
        .with_file_name("deps/libjynx_core.so");
    // SAFETY: both libraries stay loaded, and the function has this signature.
    unsafe {
        Library::open(Some(libpython), RTLD_NOW | RTLD_GLOBAL)
            .expect("libpython")
            .into_raw();
        let core = Box::leak(Box::new(Library::new(core).expect("the core")));
        *core
            .get::<Decode>(c"jynx_fuzz_decoder")
            .expect("a core built for fuzzing")
    }
});

fuzz_target!(init: LazyLock::force(&DECODE), |input: &[u8]| {
    // SAFETY: the pointer and the length are a slice's.
    unsafe { DECODE(input.as_ptr(), input.len()) };
});
