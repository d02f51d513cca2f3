//! Run by `./dev matrix fuzz`, which sets `JYNX_PYTHON` and `JYNX_LIBPYTHON`.

#![no_main]

use std::{env, mem};

use jynx_os::libraries::{self, Library};
use libfuzzer_sys::fuzz_target;
use once_cell::sync::Lazy;

type Decode = unsafe extern "C" fn(*const u8, usize);

static DECODE: Lazy<Decode> = Lazy::new(|| {
    let libpython = env::var_os("JYNX_LIBPYTHON").expect("JYNX_LIBPYTHON is set");
    let core = env::current_exe()
        .expect("a path")
        .with_file_name("deps/libjynx_core.so");
    // SAFETY: both libraries stay loaded, and the function has this signature.
    unsafe {
        libraries::open_python(libpython.as_ref()).expect("libpython");
        let core = Library::open(&core).expect("the core");
        let decode = core.symbol(c"jynx_fuzz_decoder");
        mem::transmute(decode.expect("a core built for fuzzing"))
    }
});

fuzz_target!(init: Lazy::force(&DECODE), |input: &[u8]| {
    // SAFETY: the pointer and the length are a slice's.
    unsafe { DECODE(input.as_ptr(), input.len()) };
});
