//! One type of each pattern. Their Java halves are in `src/main/java`.

#![forbid(unsafe_code)]

use jynx_typemap::plugin::*;

export_types!(RANDOM, FRACTION, DEQUE, GAUGE);

// Wrapped: the state stays in Python, behind a peer that has methods of its own.
type_map_entry!(RANDOM for Plugin {
    type_name: "random.Random",
    py_type: ("random", "Random"),
    jy_class: "com.example.types.PyRandom",
    jy_subclass: Some("com.example.types.PyRandomCPeer"),
});

// Mirrored: each side has the whole value.
type_map_entry!(FRACTION for Plugin {
    type_name: "fractions.Fraction",
    py_type: ("fractions", "Fraction"),
    jy_class: "com.example.types.Fraction",
    jy_codec: Some("com.example.types.Fraction.Codec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    crossing.write(object.getattr("numerator")?)?;
    crossing.write(object.getattr("denominator")?)?;
    Ok(true)
}

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let parts = [crossing.read()?, crossing.read()?];
    crossing.py_type()?.call(&parts)
}

// Python's own deque is partly mirrored: Java reads its length, which is `Py_SIZE`, in place.
// Java's is a mirrored collection: Python gets a real deque, and its changes are written back.
type_map_entry!(DEQUE for Plugin {
    type_name: "collections.deque",
    py_type: ("collections", "deque"),
    jy_class: "com.example.types.PyDeque",
    truncate_trailing: size_of::<isize>(),
    jy_sources: &["java.util.Deque"],
    jy_codec: Some("com.example.types.DequeCodec"),
    flags: Flags::SYNC_ON_INIT.union(Flags::SYNC_ON_CHANGE),
} sync { py_init: new_deque, jy2py: fill_deque, py_check, py2jy });

fn new_deque<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    crossing.py_type()?.call(&[])
}

fn fill_deque(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let (deque, items) = (mirror.collection(crossing), crossing.read()?);
    deque.call_method("clear", &[])?;
    deque.call_method("extend", &[items]).map(drop)
}

fn py_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let (deque, before) = (mirror.collection(crossing), mirror.snapshot(crossing));
    Ok(!deque.has_same_items(before)?)
}

fn py2jy(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    crossing.write(mirror.collection(crossing))
}

// Partly mirrored, and Java's: C reads `struct { PyObject_HEAD int64_t count; double total; }`.
type_map_entry!(GAUGE for Plugin {
    type_name: "example_types.Gauge",
    py_type: ("example_types", "Gauge"),
    jy_class: "com.example.types.Gauge",
    jy_codec: Some("com.example.types.Gauge.Fields"),
    truncate_trailing: 16,
    flags: Flags::TRUNCATED.union(Flags::SYNC_ON_CROSSING),
} sync { jy_check, jy2py });

const COUNT: usize = 0;
const TOTAL: usize = 8;

/// Every change to a gauge raises its count.
fn jy_check(crossing: &mut Crossing<'_>, stub: &Mirror) -> Result<bool> {
    Ok(crossing.read()?.as_i64()? != stub.get::<i64>(COUNT)?)
}

fn jy2py(crossing: &mut Crossing<'_>, stub: &mut Mirror) -> Result<()> {
    stub.put(COUNT, crossing.read()?.as_i64()?)?;
    stub.put(TOTAL, crossing.read()?.as_f64()?)
}
