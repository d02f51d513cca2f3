fn main() {
    // The core's instrumentation calls into libFuzzer, which is in the executable.
    println!("cargo::rustc-link-arg=-rdynamic");
}
