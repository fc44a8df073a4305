//! Compiles all C# with the SDK's analyzers and warnings as errors. Exceptions to rules are in `.editorconfig`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::csharp::{Assembly, Toolchain, UnityVersion, compile_package};
use crate::files::{package_folder, sample_project, visible_files, workspace_root};
use crate::process::capture;
use crate::selftest;
use crate::stand_in::{self, UnityApi};

const ROSLYN: [&str; 2] = [
    "Microsoft.CodeAnalysis.dll",
    "Microsoft.CodeAnalysis.CSharp.dll",
];

pub fn run() -> Result<()> {
    let toolchain = Toolchain::find()?;
    let scratch = tempfile::tempdir()?;
    let settings = |folder: &str| {
        Assembly::new(
            &toolchain,
            UnityVersion::STAND_IN,
            &scratch.path().join(folder),
        )
    };
    let strict = with_analyzers(settings("mono").on_mono(), &toolchain);

    let api = UnityApi::compile(&strict)?;
    api.compile_host(&strict)?;
    let scripts = strict.references(&api.assemblies);
    let package = compile_package(&scripts.clone().option("-nullable:enable"))?;

    // The SDK has no reference assembly for .NET Standard 2.1. What both Mono and modern .NET offer is close to it.
    let modern = settings("modern")
        .references(&toolchain.modern_references()?)
        .references(&[toolchain.modern_newtonsoft()]);
    stand_in::compile_dotnet_part(with_analyzers(modern.clone(), &toolchain))?;
    with_analyzers(modern.clone(), &toolchain)
        .references(&ROSLYN.map(|name| toolchain.compiler().with_file_name(name)))
        .compile("Worker.exe", &visible_files(&worker_folder(), "cs")?)?;
    compile_package(&modern.references(&api.assemblies))
        .context("the package must keep to .NET Standard 2.1, but needs the .NET Framework")?;

    let fixtures = settings("selftest").on_mono().option("-warnaserror+");
    selftest::compile_scripts(fixtures.references(&api.assemblies).references(&package))?;
    for (name, folder) in user_code() {
        scripts
            .clone()
            .references(&package)
            .option("-unsafe")
            // As in Unity, where a private field may be used by the serializer alone.
            .option("-nowarn:CS0169,CS0414")
            .compile(name, &visible_files(&folder, "cs")?)?;
    }
    check_whitespace(&toolchain)
}

/// The process that keeps the Editor's compiler warm.
fn worker_folder() -> PathBuf {
    workspace_root().join("src/csharp/worker/host")
}

/// Code that is written as users write it, without nullable types.
fn user_code() -> [(&'static str, PathBuf); 2] {
    [
        ("Sample.dll", sample_project().join("Assets")),
        ("Fixtures.dll", workspace_root().join("tests/e2e/fixtures")),
    ]
}

fn with_analyzers<'a>(assembly: Assembly<'a>, toolchain: &Toolchain) -> Assembly<'a> {
    let folder = toolchain.analyzers_folder();
    let analyzers = [
        "Microsoft.CodeAnalysis.NetAnalyzers.dll",
        "Microsoft.CodeAnalysis.CSharp.NetAnalyzers.dll",
    ];
    let rules = [
        folder.join("build/config/analysislevel_10_recommended.globalconfig"),
        workspace_root().join(".editorconfig"),
    ];
    assembly
        .option("-warn:9999")
        .option("-warnaserror+")
        // Assembly versions: Unity gives scripts none.
        .option("-nowarn:CA1016")
        .paths("-analyzer:", &analyzers.map(|name| folder.join(name)))
        .paths("-analyzerconfig:", &rules)
}

fn check_whitespace(toolchain: &Toolchain) -> Result<()> {
    let root = workspace_root();
    let mut format = toolchain.command(&toolchain.dotnet_path());
    format.current_dir(&root).args([
        "format",
        "whitespace",
        "--folder",
        "--verify-no-changes",
        "--include",
    ]);
    for folder in [stand_in::source_folder(), package_folder(), worker_folder()]
        .into_iter()
        .chain(user_code().map(|(_, folder)| folder))
    {
        // The trailing separator is what makes it a folder to `dotnet format`.
        format.arg(folder.strip_prefix(&root)?.join(""));
    }
    let report = capture(&mut format)
        .context("to fix the whitespace, run `dotnet format whitespace --folder`")?;
    ensure!(report.trim().is_empty(), "dotnet format said: {report}");
    Ok(())
}
