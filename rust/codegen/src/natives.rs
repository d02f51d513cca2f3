//! Java's `native` declarations, from a crate's `native_methods!`.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use heck::ToLowerCamelCase;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, FnArg, GenericArgument, ItemFn, Meta, Pat, PathArguments, ReturnType, Type};

use crate::evaluate::text;
use crate::source::Source;

struct Methods(Vec<ItemFn>);

impl Parse for Methods {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut methods = Vec::new();
        while !input.is_empty() {
            methods.push(input.parse()?);
        }
        Ok(Self(methods))
    }
}

pub fn declarations(sources: &[Source]) -> Result<String> {
    let mut declarations = String::new();
    for source in sources {
        for method in (source.uses_of("native_methods")?.iter()).flat_map(|Methods(all)| all) {
            let declaration = declare(method).with_context(|| {
                format!("cannot give Java {} of {}", method.sig.ident, source.name)
            })?;
            writeln!(declarations, "{}  {declaration}\n", comment(&method.attrs))?;
        }
    }
    Ok(declarations)
}

fn comment(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => {
            Some(format!("  //{}\n", text(&doc.value).ok()?))
        }
        _ => None,
    };
    attributes.iter().filter_map(line).collect()
}

fn declare(method: &ItemFn) -> Result<String> {
    let parameter = |argument: &FnArg| {
        if let FnArg::Typed(typed) = argument
            && let Pat::Ident(name) = &*typed.pat
        {
            let name = name.ident.to_string().to_lower_camel_case();
            return Ok(format!("{} {name}", java_type(&typed.ty)?));
        }
        bail!("each parameter needs a name")
    };
    let parameters: Result<Vec<_>> = method.sig.inputs.iter().map(parameter).collect();
    let result = match &method.sig.output {
        ReturnType::Default => "void".into(),
        ReturnType::Type(_, result) => java_type(result)?,
    };
    let name = method.sig.ident.to_string().to_lower_camel_case();
    Ok(format!(
        "public static native {result} {name}({});",
        parameters?.join(", ")
    ))
}

/// As `jynx_jvm::JavaType` has it. If the two disagreed, the JVM would refuse to bind the method.
fn java_type(declared: &Type) -> Result<String> {
    let last = match declared {
        Type::Reference(_) => return Ok("long".into()),
        Type::Tuple(unit) if unit.elems.is_empty() => return Ok("void".into()),
        Type::Path(named) => named.path.segments.last(),
        _ => None,
    };
    let last = last.context("a type has no counterpart in Java")?;
    let inner = || match &last.arguments {
        PathArguments::AngleBracketed(all) => match all.args.first() {
            Some(GenericArgument::Type(inner)) => java_type(inner),
            _ => bail!("{} needs a type", last.ident),
        },
        _ => bail!("{} needs a type", last.ident),
    };
    Ok(match last.ident.to_string().as_str() {
        "Result" => inner()?,
        "Option" => nullable(&inner()?),
        "bool" => "boolean".into(),
        "i32" => "int".into(),
        "i64" | "Arc" | "Box" => "long".into(),
        "Vec" => "byte[]".into(),
        "Member" => "Object".into(),
        "Class" => "Class<?>".into(),
        "Buffer" => "java.nio.Buffer".into(),
        "DirectBuffer" => "java.nio.ByteBuffer".into(),
        same @ ("String" | "Object" | "Runnable") => same.into(),
        other => bail!("{other} has no counterpart in Java"),
    })
}

/// The annotation goes before an array's brackets, or else before a class's simple name.
fn nullable(class: &str) -> String {
    let at = (class.find('[').or(class.rfind('.').map(|dot| dot + 1))).unwrap_or(0);
    let (before, after) = class.split_at(at);
    format!("{before}@org.jspecify.annotations.Nullable {after}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(methods: &str) -> Result<Vec<String>> {
        let source = Source::parse("test.rs", &format!("native_methods!({methods});"))?;
        let text = declarations(&[source])?.replace("org.jspecify.annotations.", "");
        let lines = text.lines().filter(|line| !line.is_empty());
        Ok((lines.map(|line| line.trim().replace("public static native ", ""))).collect())
    }

    #[test]
    fn each_function_becomes_a_native_method_with_its_comment() {
        let methods = "
            /// Its comment.
            #[allow(unused)]
            fn read_name(context: &Context, is_long: bool) -> Result<Option<String>> {}
            fn close(context: Arc<Context>, count: i32) {}
            fn open(path: Vec<u8>, owner: Class<'_>) -> Option<Vec<u8>> {}
            fn view(buffer: Buffer<'_>) -> Option<DirectBuffer> {}
            fn run(action: Runnable<'_>) -> Result<()> {}
        ";
        assert_eq!(
            declared(methods).unwrap(),
            [
                "// Its comment.",
                "@Nullable String readName(long context, boolean isLong);",
                "void close(long context, int count);",
                "byte@Nullable [] open(byte[] path, Class<?> owner);",
                "java.nio.@Nullable ByteBuffer view(java.nio.Buffer buffer);",
                "void run(Runnable action);",
            ]
        );
    }

    #[test]
    fn a_type_that_java_lacks_is_refused() {
        assert_eq!(
            format!("{:#}", declared("fn size() -> usize {}").unwrap_err()),
            "cannot give Java size of test.rs: usize has no counterpart in Java"
        );
    }
}
