//! Wrong declarations do not compile, and the compiler says why in the macros' own words.

use std::fs;
use std::path::Path;
use std::process::Command;

const NAMED: &str = r#"type_name: "a", py_type: ("m", "A"),"#;
const CODEC: &str = r#"jy_codec: Some("Codec"),"#;
const STUB: &str = "flags: Flags::TRUNCATED.union(Flags::SYNC_ON_CROSSING),";
const VALUE: &str = "flags: Flags::SYNC_ON_INIT,";
const COLLECTION: &str = "flags: Flags::SYNC_ON_INIT.union(Flags::SYNC_ON_CHANGE),";

const PRELUDE: &str = "
#![allow(dead_code)]
use jynx_typemap::plugin::*;
fn jy_init<'py>(_: &mut Crossing<'py>, _: &Object<'py>, _: Want) -> Result<bool> { Ok(true) }
fn py_init<'py>(it: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> { it.read() }
fn check(_: &mut Crossing<'_>, _: &Mirror) -> Result<bool> { Ok(true) }
fn update(_: &mut Crossing<'_>, _: &mut Mirror) -> Result<()> { Ok(()) }
fn main() {}
";

fn entry(members: &[&str], sync: &str) -> String {
    let members = members.concat();
    format!("type_map_entry!(A for Plugin {{ {members} }} sync {{ {sync} }});")
}

fn plugin(members: &[&str], sync: &str) -> String {
    entry(members, sync) + "export_types!(A);"
}

fn pair(second: &str) -> String {
    let first = entry(&[NAMED], "");
    format!("{first} type_map_entry!(B for Plugin {{ {second} }}); export_types!(A, B);")
}

/// Each message, and a source that earns it.
#[rustfmt::skip]
fn cases() -> Vec<(&'static str, String)> {
    let (both_ways, follows) = ("jy_init, py_init", "jy_check: check, jy2py: update");
    let (eight, sources) = ("truncate_trailing: 8,", r#"jy_sources: &["B"],"#);
    let changes = "flags: Flags::SYNC_ON_CHANGE,";
    let writes_back = "py_init, jy2py: update, py_check: check, py2jy: update";
    vec![
        ("an entry needs type_name and py_type", entry(&[r#"type_name: "a","#], "")),
        ("jy_sources needs jy_codec", entry(&[NAMED, sources], "")),
        ("jy_init needs jy_codec", entry(&[NAMED], "jy_init")),
        ("SYNC_ON_INIT needs py_init", entry(&[NAMED, VALUE], "")),
        ("INIT_SUBCLASSES needs jy_init", entry(&[NAMED, "flags: Flags::INIT_SUBCLASSES,"], "")),
        ("jy_check and jy2py go together with SYNC_ON_CROSSING", entry(&[NAMED], follows)),
        ("SYNC_ON_CHANGE needs jy2py", entry(&[NAMED, changes], "")),
        ("py_check and py2jy go together", entry(&[NAMED, changes], "jy2py: update")),
        ("TRUNCATED needs truncate_trailing", entry(&[NAMED, STUB], follows)),
        ("py_type needs a module", plugin(&[r#"type_name: "a", py_type: ("", "A"),"#], "")),
        ("jy_sources needs SYNC_ON_CHANGE", plugin(&[NAMED, CODEC, sources], "")),
        ("py_check and py2jy go together", plugin(&[NAMED], "py_check: check")),
        ("a plugin has no STUB", plugin(&[NAMED, "flags: Flags::STUB,"], "")),
        ("goes with SYNC_ON_INIT", plugin(&[NAMED, CODEC, sources, changes], writes_back)),
        ("needs jy_sources", plugin(&[NAMED, CODEC, COLLECTION], writes_back)),
        (
            "SYNC_ON_CHANGE rules out jy_init",
            plugin(&[NAMED, CODEC, sources, COLLECTION], &format!("jy_init, {writes_back}")),
        ),
        ("jy_init and py_init go together", plugin(&[NAMED, CODEC, VALUE], "py_init")),
        ("rules out truncate_trailing", plugin(&[NAMED, CODEC, VALUE, eight], both_ways)),
        ("TRUNCATED goes together with", plugin(&[NAMED, eight, "flags: Flags::TRUNCATED,"], "")),
        ("jy_codec goes together with", plugin(&[NAMED, STUB, eight], follows)),
        (
            "TRUNCATED rules out jy_subclass",
            plugin(&[NAMED, CODEC, STUB, eight, r#"jy_subclass: Some("B"),"#], follows),
        ),
        ("a multiple of 8", plugin(&[NAMED, CODEC, STUB, "truncate_trailing: 12,"], follows)),
        ("at most 65536", plugin(&[NAMED, CODEC, STUB, "truncate_trailing: 65544,"], follows)),
        ("the same type_name", pair(r#"type_name: "a", py_type: ("m", "B"),"#)),
        ("the same py_type", pair(r#"type_name: "b", py_type: ("m", "A"),"#)),
    ]
}

/// Runs Cargo on a crate that has each source as a program, and returns the compiler's messages.
fn compile(name: &str, sources: &[String], arguments: &[&str]) -> (bool, String) {
    let typemap = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let root = scratch.join(name);
    _ = fs::remove_dir_all(&root);
    fs::create_dir_all(root.join("src/bin")).unwrap();
    let manifest = format!(
        "[package]\nname = {name:?}\nedition = '2024'\n[workspace]\n\
         [dependencies]\njynx-typemap.path = {typemap:?}\n"
    );
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    // The versions that are already on this machine.
    fs::copy(typemap.join("../../Cargo.lock"), root.join("Cargo.lock")).unwrap();
    for (number, source) in sources.iter().enumerate() {
        let file = root.join(format!("src/bin/case{number}.rs"));
        fs::write(file, format!("{PRELUDE}{source}")).unwrap();
    }
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .env("CARGO_TARGET_DIR", scratch.join("compile-fail-target"))
        .current_dir(root)
        .output()
        .unwrap();
    (
        output.status.success(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

const CHECK: &[&str] = &[
    "check",
    "--offline",
    "--keep-going",
    "--message-format=short",
];

#[test]
fn each_wrong_declaration_gets_its_own_message() {
    let (messages, sources): (Vec<_>, Vec<_>) = cases().into_iter().unzip();
    let (_, output) = compile("wrong", &sources, CHECK);
    for (number, message) in messages.iter().enumerate() {
        let file = format!("src/bin/case{number}.rs:");
        let is_it = |line: &str| line.starts_with(&file) && line.contains(message);
        assert!(
            output.lines().any(is_it),
            "no {message:?} for {file}\n{output}"
        );
    }
}

#[test]
fn names_that_only_begin_alike_are_no_duplicates() {
    let source = pair(r#"type_name: "ab", py_type: ("m", "AB"),"#);
    let (compiled, output) = compile("sound", &[source], CHECK);
    assert!(compiled, "{output}");
}

#[test]
fn a_plugin_that_would_abort_on_a_panic_does_not_compile() {
    let arguments = [
        "rustc",
        "--offline",
        "--profile=check",
        "--",
        "-Cpanic=abort",
    ];
    let (compiled, output) = compile("aborting", &[plugin(&[NAMED], "")], &arguments);
    assert!(
        !compiled && output.contains("would end the JVM"),
        "{output}"
    );
}
