//! The four types of `datetime`, field by field, so a wall time never passes through a time zone.
//!
//! ```text
//! date      = year (i32), month, day (u8)
//! time      = clock, zone
//! datetime  = date, clock, zone
//! timedelta = seconds (i64), nanoseconds (u32)
//! clock     = hour, minute, second (u8), nanoseconds (u32)
//! zone      = NAIVE | FIXED, offset (i32) | OTHER, offset | REGION, offset, fold (u8), key
//! ```

use jynx_python::text::from_utf16;
use pyo3::intern;
use pyo3::types::{
    PyDate, PyDateAccess, PyDateTime, PyDelta, PyDeltaAccess, PyString, PyTime, PyTimeAccess,
    PyTzInfo, PyTzInfoAccess,
};

use super::inexact;
use crate::modules;
use crate::prelude::*;

type_map_entry!(DATE for Core {
    type_name: "datetime.date",
    py_type: ("datetime", "date"),
    jy_class: "java.time.LocalDate",
    jy_sources: &["java.time.LocalDate"],
    jy_codec: Some("TimeCodecs.Date"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init: write_date, py_init: read_date });

type_map_entry!(TIME for Core {
    type_name: "datetime.time",
    py_type: ("datetime", "time"),
    jy_class: "java.time.LocalTime",
    jy_sources: &["java.time.LocalTime", "java.time.OffsetTime"],
    jy_codec: Some("TimeCodecs.Time"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init: write_time, py_init: read_time });

type_map_entry!(DATE_TIME for Core {
    type_name: "datetime.datetime",
    py_type: ("datetime", "datetime"),
    jy_class: "java.time.LocalDateTime",
    jy_sources: &[
        "java.time.LocalDateTime",
        "java.time.OffsetDateTime",
        "java.time.ZonedDateTime",
        "java.time.Instant",
        "java.util.Date",
    ],
    jy_codec: Some("TimeCodecs.DateTime"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init: write_datetime, py_init: read_datetime });

type_map_entry!(TIME_DELTA for Core {
    type_name: "datetime.timedelta",
    py_type: ("datetime", "timedelta"),
    jy_class: "java.time.Duration",
    jy_sources: &["java.time.Duration"],
    jy_codec: Some("TimeCodecs.Delta"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init: write_delta, py_init: read_delta });

#[doc(alias = "java:ZoneKind")]
const NAIVE: u8 = 0;
/// A `timezone` with no name.
#[doc(alias = "java:ZoneKind")]
const FIXED: u8 = 1;
/// A `ZoneInfo`.
#[doc(alias = "java:ZoneKind")]
const REGION: u8 = 2;
/// A zone of which Java can only have the offset, for `as(...)`.
const OTHER: u8 = 3;

const SECONDS_A_DAY: i64 = 86_400;
const MAX_JAVA_OFFSET: u64 = 18 * 3600;

const NO_FOLD: &str = "Java has no fold for a time without a region.";
const NO_OFFSET: &str = "Java needs an offset from UTC in whole seconds, up to 18 hours.";

/// For an instance of a subclass whose fields are stand-ins, such as `pandas.NaT`.
#[cold]
fn not_its_fields(object: &Object<'_>, want: Want) -> Result<bool> {
    if want != Want::Content {
        return Ok(false);
    }
    let class = object.get_type().name()?;
    Err(Error::conversion(format!(
        "Cannot convert Python's {class}: {object} is no date, time or duration that datetime holds."
    )))
}

fn write_date<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let date = object.cast::<PyDate>()?;
    if !date.is_exact_instance_of::<PyDate>() {
        let plain = PyDate::new(
            crossing.py,
            date.get_year(),
            date.get_month(),
            date.get_day(),
        )?;
        if !object.eq(plain)? {
            return not_its_fields(object, want);
        }
    }
    put_date(crossing, date).map(|()| true)
}

fn read_date<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let (year, [month, day]) = (crossing.input.get()?, crossing.input.get()?);
    Ok(PyDate::new(crossing.py, year, month, day)?.into_any())
}

fn write_time<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let time = object.cast::<PyTime>()?;
    let zone = time.get_tzinfo();
    if time.get_fold() {
        return inexact(want, NO_FOLD);
    }
    if !time.is_exact_instance_of::<PyTime>() {
        let ([hour, minute, second], micros) = (clock(time), time.get_microsecond());
        let plain = PyTime::new(crossing.py, hour, minute, second, micros, zone.as_ref())?;
        if !object.eq(plain)? {
            return not_its_fields(object, want);
        }
    }
    put_clock(crossing, time, 0)?;
    let Some(zone) = zone else {
        return Ok(crossing.frame.put(NAIVE).map(|()| true)?);
    };
    if want != Want::Content && !is_fixed(&zone)? {
        return Ok(false);
    }
    put_offset(crossing, FIXED, object, want)
}

fn read_time<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let ([hour, minute, second], micros) = get_clock(crossing)?;
    let zone = match crossing.input.get()? {
        NAIVE => None,
        _ => Some(fixed_zone(crossing.py, crossing.input.get()?)?),
    };
    Ok(PyTime::new(crossing.py, hour, minute, second, micros, zone.as_ref())?.into_any())
}

fn write_datetime<'py>(
    crossing: &mut Crossing<'py>,
    object: &Object<'py>,
    want: Want,
) -> Result<bool> {
    let moment = object.cast::<PyDateTime>()?;
    let nanoseconds = match moment.is_exact_instance_of::<PyDateTime>() {
        true => Some(0),
        false => nanoseconds_after(object, plain_datetime(moment)?.as_any()),
    };
    let Some(nanoseconds) = nanoseconds else {
        return not_its_fields(object, want);
    };
    put_date(crossing, moment)?;
    put_clock(crossing, moment, nanoseconds)?;
    let fold = moment.get_fold();
    match moment.get_tzinfo() {
        None if fold => inexact(want, NO_FOLD),
        None => Ok(crossing.frame.put(NAIVE).map(|()| true)?),
        Some(zone) if !fold && is_fixed(&zone)? => put_offset(crossing, FIXED, object, want),
        Some(zone) => match region_key(&zone) {
            Some(key) => {
                let fits = put_offset(crossing, REGION, object, want)?;
                crossing.frame.put(u8::from(fold))?;
                Ok(fits && crossing.write_text(&key)?)
            }
            None if want == Want::Content => put_offset(crossing, OTHER, object, want),
            None => Ok(false),
        },
    }
}

fn plain_datetime<'py>(moment: &Bound<'py, PyDateTime>) -> PyResult<Bound<'py, PyDateTime>> {
    let (py, zone, fold) = (moment.py(), moment.get_tzinfo(), moment.get_fold());
    let (year, month, day) = (moment.get_year(), moment.get_month(), moment.get_day());
    let ([hour, minute, second], micros) = (clock(moment), moment.get_microsecond());
    let zone = zone.as_ref();
    PyDateTime::new_with_fold(
        py, year, month, day, hour, minute, second, micros, zone, fold,
    )
}

fn read_datetime<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let py = crossing.py;
    let (year, [month, day]) = (crossing.input.get()?, crossing.input.get()?);
    let ([hour, minute, second], micros) = get_clock(crossing)?;
    let build = |zone: Option<&Bound<'py, PyTzInfo>>, fold| {
        PyDateTime::new_with_fold(
            py, year, month, day, hour, minute, second, micros, zone, fold,
        )
        .map(Bound::into_any)
    };
    match crossing.input.get()? {
        NAIVE => Ok(build(None, false)?),
        REGION => {
            let (offset, fold) = (crossing.input.get()?, crossing.input.get::<u8>()? != 0);
            let key = from_utf16(py, crossing.input.utf16()?)?;
            let moment = build(Some(&region(&key)?), fold)?;
            if offset_of(&moment)? != Some(offset) {
                return Err(Error::conversion(format!(
                    "Java's rules for {key} give this time another offset than Python's, which \
                     make it {moment}. toOffsetDateTime() keeps the instant."
                )));
            }
            Ok(moment)
        }
        _ => Ok(build(Some(&fixed_zone(py, crossing.input.get()?)?), false)?),
    }
}

fn write_delta<'py>(
    crossing: &mut Crossing<'py>,
    object: &Object<'py>,
    want: Want,
) -> Result<bool> {
    let delta = object.cast::<PyDelta>()?;
    let (days, seconds, micros) = (
        delta.get_days(),
        delta.get_seconds(),
        delta.get_microseconds(),
    );
    let nanoseconds = match delta.is_exact_instance_of::<PyDelta>() {
        true => Some(0),
        false => {
            let plain = PyDelta::new(crossing.py, days, seconds, micros, false)?;
            nanoseconds_after(object, &plain)
        }
    };
    let Some(nanoseconds) = nanoseconds else {
        return not_its_fields(object, want);
    };
    crossing.frame.put(whole_seconds(delta))?;
    crossing.frame.put(micros as u32 * 1000 + nanoseconds)?;
    Ok(true)
}

fn read_delta<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let (seconds, nanoseconds) = (crossing.input.get::<i64>()?, crossing.input.get::<i32>()?);
    // Java has checked the range.
    let days = seconds.div_euclid(SECONDS_A_DAY) as i32;
    let seconds = seconds.rem_euclid(SECONDS_A_DAY) as i32;
    Ok(PyDelta::new(crossing.py, days, seconds, nanoseconds / 1000, true)?.into_any())
}

/// How far an instance of a subclass is past the plain value of its fields: not at all, or by the
/// nanoseconds that pandas adds. None if it is something else, as `NaT` is.
fn nanoseconds_after(object: &Object<'_>, plain: &Object<'_>) -> Option<u32> {
    let py = object.py();
    if object.eq(plain).ok()? {
        return Some(0);
    }
    let rest = object.sub(plain).ok()?;
    let micros = |count| PyDelta::new(py, 0, 0, count, false).ok();
    let nanoseconds = rest
        .getattr(intern!(py, "nanoseconds"))
        .ok()?
        .extract()
        .ok()?;
    let is_below_a_micro = rest.gt(micros(0)?).ok()? && rest.lt(micros(1)?).ok()?;
    (is_below_a_micro && (1..1000).contains(&nanoseconds)).then_some(nanoseconds)
}

fn put_date(crossing: &Crossing<'_>, date: &impl PyDateAccess) -> Result<()> {
    crossing.frame.put(date.get_year())?;
    Ok(crossing.frame.put([date.get_month(), date.get_day()])?)
}

fn clock(time: &impl PyTimeAccess) -> [u8; 3] {
    [time.get_hour(), time.get_minute(), time.get_second()]
}

fn put_clock(crossing: &Crossing<'_>, time: &impl PyTimeAccess, nanoseconds: u32) -> Result<()> {
    crossing.frame.put(clock(time))?;
    Ok(crossing
        .frame
        .put(time.get_microsecond() * 1000 + nanoseconds)?)
}

/// Truncates Java's nanoseconds to microseconds.
fn get_clock(crossing: &mut Crossing<'_>) -> Result<([u8; 3], u32)> {
    Ok((crossing.input.get()?, crossing.input.get::<u32>()? / 1000))
}

fn put_offset(crossing: &Crossing<'_>, kind: u8, aware: &Object<'_>, want: Want) -> Result<bool> {
    let Some(offset) = offset_of(aware)? else {
        return inexact(want, NO_OFFSET);
    };
    crossing.frame.put(kind)?;
    crossing.frame.put(offset)?;
    Ok(true)
}

/// `utcoffset()` in seconds, if a `ZoneOffset` can hold it.
fn offset_of(aware: &Object<'_>) -> PyResult<Option<i32>> {
    let offset = aware.call_method0(intern!(aware.py(), "utcoffset"))?;
    let whole = offset
        .cast::<PyDelta>()
        .ok()
        .filter(|offset| offset.get_microseconds() == 0);
    let seconds = whole
        .map(whole_seconds)
        .filter(|seconds| seconds.unsigned_abs() <= MAX_JAVA_OFFSET);
    Ok(seconds.map(|seconds| seconds as i32))
}

fn whole_seconds(delta: &Bound<'_, PyDelta>) -> i64 {
    i64::from(delta.get_days()) * SECONDS_A_DAY + i64::from(delta.get_seconds())
}

fn is_fixed(zone: &Bound<'_, PyTzInfo>) -> PyResult<bool> {
    let py = zone.py();
    let utc = PyTzInfo::utc(py)?;
    // A name would be a second argument.
    Ok(zone.is(utc)
        || (zone.get_type().is(utc.get_type())
            && zone.call_method0(intern!(py, "__getinitargs__"))?.len()? == 1))
}

fn fixed_zone(py: Python<'_>, offset: i32) -> PyResult<Bound<'_, PyTzInfo>> {
    match offset {
        0 => Ok(PyTzInfo::utc(py)?.to_owned()),
        _ => PyTzInfo::fixed_offset(py, PyDelta::new(py, 0, offset, 0, true)?),
    }
}

/// The key of a zone that is what `ZoneInfo(key)` gives, and so not one that was read from a file.
fn region_key<'py>(zone: &Bound<'py, PyTzInfo>) -> Option<Bound<'py, PyString>> {
    let py = zone.py();
    let module = modules::loaded(py)
        .get_item(intern!(py, "zoneinfo"))
        .ok()??;
    let class = module.getattr(intern!(py, "ZoneInfo")).ok()?;
    if !zone.get_type().is(&class) {
        return None;
    }
    let key = zone
        .getattr(intern!(py, "key"))
        .ok()?
        .cast_into::<PyString>()
        .ok()?;
    class.call1((&key,)).ok()?.is(zone).then_some(key)
}

fn region<'py>(key: &Object<'py>) -> Result<Bound<'py, PyTzInfo>> {
    let py = key.py();
    let zone =
        modules::import(intern!(py, "zoneinfo"))?.call_method1(intern!(py, "ZoneInfo"), (key,));
    let unknown = |error| {
        Error::conversion(format!(
            "Python cannot load the time zone {key} ({error}). Install the package tzdata, or \
             pass toOffsetDateTime()."
        ))
    };
    Ok(zone.map_err(unknown)?.cast_into()?)
}
