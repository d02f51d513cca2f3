//! Runs the example. `./dev rustHostTest` sets `JYNX_JAR` and `JYNX_PYTHON`.

use std::process::{Command, Output};

fn host(numbers: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_jynx-rust-host"))
        .arg(std::env::var("JYNX_JAR").expect("JYNX_JAR names the Jynx jar"))
        .args(numbers)
        .output()
        .expect("the example starts")
}

#[test]
fn numpy_summarises_numbers_from_rust() {
    let output = host(&["1", "2.5", "7"]);

    assert!(output.status.success(), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "mean 3.5\nmax 7\n");
}

#[test]
fn a_python_exception_reaches_rust_as_an_error() {
    let output = host(&[]);

    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(report.contains("ValueError: zero-size array"), "{report}");
}
