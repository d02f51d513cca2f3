//! Works out constant expressions. It refuses any that might differ by platform or by Python, since
//! one jar serves them all.

use anyhow::{Context, Result, bail};
use jynx_typemap::Flags;
use syn::{BinOp, Expr, ExprCall, ExprLit, ExprPath, GenericArgument, Lit, PathArguments};
use syn::{Type, UnOp};

use crate::source::Source;

/// A primitive integer type. Jynx runs on 64-bit platforms only.
#[derive(Clone, Copy)]
pub struct Integer {
    pub bits: u32,
    signed: bool,
}

impl Integer {
    fn named(name: &str) -> Option<Self> {
        let bits = match name.strip_prefix(['i', 'u'])? {
            "size" => 64,
            digits => digits.parse().ok().filter(|bits| *bits <= 64)?,
        };
        let signed = name.starts_with('i');
        Some(Self { bits, signed })
    }

    pub fn of(declared: &Type) -> Result<Self> {
        let Type::Path(declared) = declared else {
            bail!("the type is no primitive integer");
        };
        let name = joined(&declared.path);
        Self::named(&name).with_context(|| format!("{name} is no primitive integer"))
    }

    fn min(self) -> i128 {
        -(i128::from(self.signed) << (self.bits - 1))
    }

    fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    /// As `as` does.
    fn wrap(self, value: i128) -> i128 {
        (value - self.min()).rem_euclid(1 << self.bits) + self.min()
    }
}

fn joined(path: &syn::Path) -> String {
    let names: Vec<_> = (path.segments.iter().map(|part| part.ident.to_string())).collect();
    names.join("::")
}

/// Takes literals, arithmetic, casts, a primitive's `MIN`, `MAX`, `BITS` and `size_of`, and the
/// constants of the same file.
pub fn number(source: &Source, expression: &Expr) -> Result<i128> {
    Ok(match expression {
        Expr::Lit(ExprLit { lit, .. }) => match lit {
            Lit::Int(digits) => digits.base10_parse()?,
            Lit::Byte(letter) => letter.value().into(),
            _ => bail!("the literal is no integer"),
        },
        Expr::Paren(inner) => number(source, &inner.expr)?,
        Expr::Cast(cast) => Integer::of(&cast.ty)?.wrap(number(source, &cast.expr)?),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => -number(source, &unary.expr)?,
        Expr::Binary(binary) => {
            let (left, right) = (&binary.left, &binary.right);
            arithmetic(number(source, left)?, binary.op, number(source, right)?)
                .context("the operator is not supported, or it overflows")?
        }
        Expr::Path(name) => named(source, &joined(&name.path))?,
        Expr::Call(call) => size_of(call)?,
        _ => bail!("only literals, arithmetic and the constants of the same file can be read"),
    })
}

fn arithmetic(left: i128, operator: BinOp, right: i128) -> Option<i128> {
    match operator {
        BinOp::Add(_) => left.checked_add(right),
        BinOp::Sub(_) => left.checked_sub(right),
        BinOp::Mul(_) => left.checked_mul(right),
        BinOp::Div(_) => left.checked_div(right),
        BinOp::Shl(_) => left.checked_shl(right.try_into().ok()?),
        BinOp::Shr(_) => left.checked_shr(right.try_into().ok()?),
        BinOp::BitOr(_) => Some(left | right),
        BinOp::BitAnd(_) => Some(left & right),
        _ => None,
    }
}

fn named(source: &Source, name: &str) -> Result<i128> {
    let of_primitive = (name.split_once("::"))
        .and_then(|(primitive, member)| Some((Integer::named(primitive)?, member)));
    Ok(match (of_primitive, source.constant(name)) {
        (Some((primitive, "MIN")), _) => primitive.min(),
        (Some((primitive, "MAX")), _) => primitive.max(),
        (Some((primitive, "BITS")), _) => primitive.bits.into(),
        (_, Some(constant)) => constant_value(source, constant)?,
        _ => bail!("{name} is no constant of the same file"),
    })
}

pub fn constant_value(source: &Source, constant: &syn::ItemConst) -> Result<i128> {
    if (constant.attrs.iter()).any(|attribute| attribute.path().is_ident("cfg")) {
        bail!("{} depends on a cfg", constant.ident);
    }
    Ok(Integer::of(&constant.ty)?.wrap(number(source, &constant.expr)?))
}

fn size_of(call: &ExprCall) -> Result<i128> {
    if let Expr::Path(ExprPath { path, .. }) = &*call.func
        && joined(path) == "size_of"
        && let PathArguments::AngleBracketed(generics) = &path.segments[0].arguments
        && let Some(GenericArgument::Type(measured)) = generics.args.first()
    {
        return Ok((Integer::of(measured)?.bits / 8).into());
    }
    bail!("the only function that can be read is size_of")
}

/// It lives for good, as an entry's members must.
pub fn text(expression: &Expr) -> Result<&'static str> {
    match expression {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Ok(text.value().leak()),
        _ => bail!("it must be a string literal"),
    }
}

pub fn optional_text(expression: &Expr) -> Result<Option<&'static str>> {
    match expression {
        Expr::Path(name) if name.path.is_ident("None") => Ok(None),
        Expr::Call(some) if is_named(&some.func, "Some") && some.args.len() == 1 => {
            text(&some.args[0]).map(Some)
        }
        _ => bail!("it must be None, or Some string literal"),
    }
}

/// The strings of a tuple or a slice.
pub fn texts(expression: &Expr) -> Result<&'static [&'static str]> {
    let items = match expression {
        Expr::Reference(borrowed) => return texts(&borrowed.expr),
        Expr::Array(array) => &array.elems,
        Expr::Tuple(tuple) => &tuple.elems,
        _ => bail!("it must list string literals"),
    };
    Ok(items.iter().map(text).collect::<Result<Vec<_>>>()?.leak())
}

pub fn flags(expression: &Expr) -> Result<Flags> {
    match expression {
        Expr::Call(call) if is_named(&call.func, "Flags::empty") => Some(Flags::empty()),
        Expr::MethodCall(call) if call.method == "union" && call.args.len() == 1 => {
            Some(flags(&call.receiver)? | flags(&call.args[0])?)
        }
        Expr::Path(name) => (joined(&name.path).strip_prefix("Flags::")).and_then(Flags::from_name),
        _ => None,
    }
    .context("it must be a member of Flags, or a union of them")
}

fn is_named(expression: &Expr, name: &str) -> bool {
    matches!(expression, Expr::Path(path) if joined(&path.path) == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<i128> {
        let source = Source::parse("test.rs", text)?;
        constant_value(&source, source.constant("TESTED").unwrap())
    }

    /// The compiler gives the expected value.
    macro_rules! assert_as_compiled {
        ($($item:item)+) => {{
            $($item)+
            let text = concat!($(stringify!($item)),+);
            assert_eq!(value(text).unwrap(), TESTED as i128, "{text}");
        }};
    }

    #[test]
    fn numbers_are_what_the_compiler_makes_them() {
        use std::mem::size_of;

        assert_as_compiled!(
            const TESTED: i32 = -2;
        );
        assert_as_compiled!(
            const TESTED: u8 = b'd';
        );
        assert_as_compiled!(
            const TESTED: i64 = i64::MIN;
        );
        assert_as_compiled!(
            const TESTED: u32 = u32::MAX >> 1;
        );
        assert_as_compiled!(
            const TESTED: i32 = 1 << 31;
        );
        assert_as_compiled!(
            const TESTED: usize = -1_i32 as u8 as usize + 1;
        );
        assert_as_compiled!(
            const TESTED: u32 = (0xF0 | 3) & ((u8::BITS * 18 - 1) / 2);
        );
        assert_as_compiled!(
            const OTHER: usize = 3;
            const TESTED: usize = OTHER * size_of::<isize>();
        );
    }

    #[test]
    fn a_number_that_may_differ_between_builds_is_refused() {
        for (text, reason) in [
            ("const TESTED: usize = HEADER_BYTES;", "HEADER_BYTES is no"),
            ("const TESTED: usize = size_of::<c_long>();", "c_long is no"),
            ("const TESTED: u8 = if cfg!(unix) { 1 } else { 2 };", "only"),
            ("#[cfg(unix)] const A: u8 = 1; const TESTED: u8 = A;", "cfg"),
        ] {
            let refusal = value(text).unwrap_err().to_string();
            assert!(refusal.contains(reason), "{refusal}");
        }
    }
}
