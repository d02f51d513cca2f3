//! `decimal.Decimal`: its text. Both sides print and parse the notation of the General Decimal
//! Arithmetic specification, which keeps every digit and the exponent, whatever the context.

use jynx_python::text::from_utf16;
use pyo3::intern;
use pyo3::types::PyString;

use super::{TME_INDEX_DECIMAL, inexact};
use crate::crossing::MAX_CARRIED_BYTES;
use crate::prelude::*;

type_map_entry!(DECIMAL for Core {
    type_name: "decimal.Decimal",
    py_type: ("decimal", "Decimal"),
    jy_class: "java.math.BigDecimal",
    jy_sources: &["java.math.BigDecimal"],
    jy_codec: Some("DecimalCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let py = crossing.py;
    // Through `Decimal`'s own method, which a subclass cannot override.
    let class = crossing.runtime.registry.py_type(py, TME_INDEX_DECIMAL)?;
    let printed = class.call_method1(intern!(py, "__str__"), (object,))?;
    let printed = printed.cast::<PyString>()?;
    let text = printed.to_str()?;
    if text.contains(['N', 'I']) {
        return inexact(want, "A BigDecimal cannot hold NaN or an infinity.");
    }
    let (digits, exponent) = text.split_once(['E', 'e']).unwrap_or((text, "0"));
    if scale(digits, exponent).is_none() {
        return inexact(
            want,
            "This Decimal's exponent is beyond BigDecimal's range.",
        );
    }
    // Java has no negative zero, though it has the same number.
    let is_negative_zero =
        digits.starts_with('-') && digits.trim_matches(['-', '0', '.']).is_empty();
    if (is_negative_zero && want != Want::Content)
        || (want == Want::Object && text.len() > MAX_CARRIED_BYTES)
    {
        return Ok(false);
    }
    crossing.write_text(printed)
}

/// `BigDecimal`'s scale, if both it and the printed exponent fit an `int`.
fn scale(digits: &str, exponent: &str) -> Option<i32> {
    let places = digits.split_once('.').map_or(0, |(_, places)| places.len());
    i32::try_from(places)
        .ok()?
        .checked_sub(exponent.parse().ok()?)
}

fn py_init<'py>(crossing: &mut Crossing<'py>, incoming: Incoming<'py>) -> Result<Object<'py>> {
    let text = from_utf16(crossing.py, crossing.input.utf16()?)?;
    let class = crossing
        .runtime
        .registry
        .py_type(crossing.py, incoming.index)?;
    Ok(class.call1((text,))?)
}
