//! Embeds the Python package, so that an environment needs nothing of Jynx's installed.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    pyo3_build_config::use_pyo3_cfgs();
    let abi = pyo3_build_config::get().target_abi();
    let suffix = if abi.kind().is_free_threaded() {
        "t"
    } else {
        ""
    };
    println!("cargo::rustc-env=JYNX_PYTHON_ABI={}{suffix}", abi.version());
    let package = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("python/jynx");
    println!("cargo::rerun-if-changed={}", package.display());
    let mut files = (fs::read_dir(package)?.map(|file| Ok(file?.path())))
        .collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "py"));
    files.sort();

    let mut table = String::from("&[");
    for file in files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let module = format!("jynx.{stem}").replace(".__init__", "");
        write!(table, "({module:?}, include_str!({file:?})),")?;
    }
    table.push(']');
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("python_sources.rs"),
        table,
    )?)
}
