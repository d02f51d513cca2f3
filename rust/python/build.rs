//! Sets PyO3's `cfg`s, and writes the macro that declares what PyO3 lacks of libpython.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    pyo3_build_config::use_pyo3_cfgs();
    // A DLL must name the library of each symbol that it imports.
    let link = match pyo3_build_config::get().lib_name() {
        Some(name) if env::var_os("CARGO_CFG_WINDOWS").is_some() => {
            format!(r#"#[link(name = "{name}", kind = "raw-dylib")]"#)
        }
        _ => String::new(),
    };
    let definition = format!(
        r#"macro_rules! extern_libpython {{
            ($($items:tt)*) => {{ {link} unsafe extern "C" {{ $($items)* }} }};
        }}"#
    );
    let file = Path::new(&env::var("OUT_DIR")?).join("extern_libpython.rs");
    Ok(fs::write(file, definition)?)
}
