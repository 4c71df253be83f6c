//! Writes NAME.hlsl and NAME.metal beside each NAME.wgsl that it is given, as Firefox and Deno translate it.
//! NAME.floats lists the functions that compute with floats, on which Metal's fast math could act.
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{valid::ModuleInfo, Expression, Module, ScalarKind};
use std::{env, error::Error, fs, path::Path, process::ExitCode};

/// To move a float, to choose one or to take its bits is not to compute with it.
fn computing_with_floats(module: &Module, info: &ModuleInfo) -> String {
    let computing = module.functions.iter().filter(|(handle, function)| {
        let is_float = |value: naga::Handle<Expression>| {
            info[*handle][value].ty.inner_with(&module.types).scalar_kind() == Some(ScalarKind::Float)
        };
        function
            .expressions
            .iter()
            .any(|(result, expression)| match *expression {
                Expression::Binary { left: operand, .. }
                | Expression::Unary { expr: operand, .. }
                | Expression::Math { arg: operand, .. }
                | Expression::As {
                    expr: operand,
                    convert: Some(_),
                    ..
                } => is_float(operand) || is_float(result),
                _ => false,
            })
    });
    computing
        .map(|(_, function)| format!("{}\n", function.name.as_deref().unwrap_or_default()))
        .collect()
}

fn translate(path: &Path) -> Result<(), Box<dyn Error>> {
    let source = fs::read_to_string(path)?;
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| error.emit_to_string(&source))?;

    fs::write(path.with_extension("floats"), computing_with_floats(&module, &info))?;

    let mut text = String::new();
    let (options, pipeline) = Default::default();
    hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)?;
    fs::write(path.with_extension("hlsl"), text)?;

    let options = msl::Options {
        lang_version: (3, 0),
        ..Default::default()
    };
    let (text, translation) = msl::write_string(&module, &info, &options, &Default::default())?;
    for entry_point in translation.entry_point_names {
        entry_point?;
    }
    Ok(fs::write(path.with_extension("metal"), text)?)
}

fn main() -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    for path in env::args().skip(1) {
        if let Err(error) = translate(Path::new(&path)) {
            eprintln!("{path}: {error}");
            code = ExitCode::FAILURE;
        }
    }
    code
}
