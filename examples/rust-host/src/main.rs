//! Starts a JVM with j4rs, and has NumPy summarise the arguments through Jynx's Java API.
//!
//! Usage: `jynx-rust-host JYNX_JAR NUMBER...`. `JYNX_PYTHON` chooses the Python, as it does in Java.

use std::error::Error;
use std::process::ExitCode;

use j4rs::{ClasspathEntry, Instance, InvocationArg, JavaOpt, Jvm, JvmBuilder};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<()> {
    let (jar, numbers) =
        (arguments.split_first()).ok_or("Usage: jynx-rust-host JYNX_JAR NUMBER...")?;
    let numbers = (numbers.iter())
        .map(|word| word.parse().map_err(|_| format!("{word} is not a number")))
        .collect::<std::result::Result<Vec<f64>, _>>()?;

    let jvm = JvmBuilder::new()
        .classpath_entry(ClasspathEntry::new(jar))
        .java_opt(JavaOpt::new("--enable-native-access=ALL-UNNAMED"))
        .build()?;
    let py = jvm.invoke_static("dev.jynx.Python", "start", InvocationArg::empty())?;
    let numpy = jvm.invoke(&py, "importModule", &[InvocationArg::try_from("numpy")?])?;
    for statistic in ["mean", "max"] {
        let list = jvm.java_list("java.lang.Double", numbers.clone())?;
        let result = invoke(&jvm, &numpy, statistic, &list)?;
        let value: f64 = jvm.to_rust(jvm.invoke(&result, "asDouble", InvocationArg::empty())?)?;
        println!("{statistic} {value}");
    }
    jvm.invoke(&py, "close", InvocationArg::empty())?;
    Ok(())
}

/// `target.invoke(name, argument)`. j4rs calls by reflection, so variable arguments are an array.
fn invoke(jvm: &Jvm, target: &Instance, name: &str, argument: &Instance) -> Result<Instance> {
    let argument = jvm.cast(argument, "java.lang.Object")?;
    let arguments = jvm.create_java_array("java.lang.Object", &[InvocationArg::from(argument)])?;
    let call = [InvocationArg::try_from(name)?, arguments.into()];
    Ok(jvm.invoke(target, "invoke", &call)?)
}
