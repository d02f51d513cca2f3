//! What the JSR-223 engine does once for each global, on every call.

use pyo3::types::PyDict;

use crate::prelude::*;

/// The keys that one dict lacks, or that have another object in each. Nothing else may use either
/// dict meanwhile.
#[pyfunction]
pub fn differences<'py>(
    before: &Bound<'py, PyDict>,
    now: &Bound<'py, PyDict>,
) -> PyResult<Vec<Object<'py>>> {
    let mut keys = Vec::new();
    let mut kept = 0;
    // The two are mostly in the same order, which saves the look-up.
    let mut in_order = before.iter().peekable();
    for (key, value) in now {
        let earlier = match in_order.next_if(|(next, _)| next.is(&key)) {
            Some((_, earlier)) => Some(earlier),
            None => before.get_item(&key)?,
        };
        kept += usize::from(earlier.is_some());
        if !earlier.is_some_and(|earlier| earlier.is(&value)) {
            keys.push(key);
        }
    }
    if kept < before.len() {
        for (key, _) in in_order {
            if !now.contains(&key)? {
                keys.push(key);
            }
        }
    }
    Ok(keys)
}
