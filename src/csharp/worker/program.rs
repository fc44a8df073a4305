//! Builds the worker from its source with the Editor's own compiler, once for each version of either, and starts it.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;

use super::no_result;
use super::process::{Interruption, Process};
use crate::csharp::compile::arguments::quote;
use crate::csharp::compile::compiler::Compiler;
use crate::csharp::compile::unavailable;
use crate::files::{atomic, forward_slashes};
use crate::project::{Project, user_folder};
use crate::reply::Failure;

/// The files in `host/`.
const SOURCES: &[&str] = &[
    include_str!("host/AnalyzerConfiguration.cs"),
    include_str!("host/AnalyzerLoader.cs"),
    include_str!("host/AssemblyInputs.cs"),
    include_str!("host/Build.cs"),
    include_str!("host/Caches.cs"),
    include_str!("host/CompiledAssembly.cs"),
    include_str!("host/CompilerExtensions.cs"),
    include_str!("host/Compiling.cs"),
    include_str!("host/Declarations.cs"),
    include_str!("host/PartialBuild.cs"),
    include_str!("host/Program.cs"),
    include_str!("host/Request.cs"),
    include_str!("host/Requests.cs"),
    include_str!("host/Server.cs"),
    include_str!("host/Snapshot.cs"),
    include_str!("host/Solution.cs"),
    include_str!("host/SourceFile.cs"),
    include_str!("host/Patch/AssemblyCode.cs"),
    include_str!("host/Patch/BodyRewriter.cs"),
    include_str!("host/Patch/BurstReach.cs"),
    include_str!("host/Patch/EditedScript.cs"),
    include_str!("host/Patch/GeneratedCode.cs"),
    include_str!("host/Patch/LoadedAssembly.cs"),
    include_str!("host/Patch/Meaning.cs"),
    include_str!("host/Patch/MetadataNames.cs"),
    include_str!("host/Patch/Outline.cs"),
    include_str!("host/Patch/OwnedListener.cs"),
    include_str!("host/Patch/PatchAssembly.cs"),
    include_str!("host/Patch/PatchRules.cs"),
    include_str!("host/Patch/PatchSource.cs"),
    include_str!("host/Patch/PatchedMethod.cs"),
    include_str!("host/Patch/Patching.cs"),
    include_str!("host/Patch/PostProcessing.cs"),
    include_str!("host/Patch/Trace.cs"),
    include_str!("host/Rename/FileEdits.cs"),
    include_str!("host/Rename/FormerNames.cs"),
    include_str!("host/Rename/Rename.cs"),
    include_str!("host/Rename/RenameCheck.cs"),
    include_str!("host/Rename/RenameRules.cs"),
    include_str!("host/Rename/SymbolSummary.cs"),
    include_str!("host/Rename/UnityConventions.cs"),
    include_str!("host/Symbols/Conditions.cs"),
    include_str!("host/Symbols/Configuration.cs"),
    include_str!("host/Symbols/Document.cs"),
    include_str!("host/Symbols/Family.cs"),
    include_str!("host/Symbols/NamesInStrings.cs"),
    include_str!("host/Symbols/Occurrence.cs"),
    include_str!("host/Symbols/Refusal.cs"),
    include_str!("host/Symbols/Search.cs"),
    include_str!("host/Symbols/Serialization.cs"),
    include_str!("host/Symbols/SerializedPaths.cs"),
    include_str!("host/Symbols/Subject.cs"),
    include_str!("host/Symbols/SymbolFacts.cs"),
];
const OPTIONS: &str = "-nologo -nostdlib -langversion:9.0 -optimize+ -warn:0 -utf8output";
const FILE_NAME: &str = "UnityMcpWorker.dll";
const SUBJECT: &str = "the program that runs it";
const BUILD_TIME_LIMIT: Duration = Duration::from_secs(5 * 60);

pub fn start(
    compiler: &Compiler,
    project: &Project,
    stop: &CancellationToken,
) -> Result<Process, Failure> {
    let places = places(compiler, project);
    let program = match places.iter().find(|file| file.is_file()) {
        Some(program) => program,
        None => build(compiler, &places, stop)?,
    };
    let mut command = compiler.dotnet();
    command
        .arg("--runtimeconfig")
        .arg(compiler.runtime_config());
    command.arg(program).arg(compiler.folder());
    // Until a request names the project, the worker stays out of folders that Windows could then not delete.
    command.current_dir(compiler.folder());
    // The numbers are hexadecimal. With the prefix `DOTNET_`, runtimes before .NET 6 would ignore them.
    command.envs([
        // The server collector takes memory for each core, and seldom gives it back.
        ("COMPlus_gcServer", "0"),
        ("COMPlus_gcConcurrent", "0"),
        ("COMPlus_GCgen0size", "4000000"),
        // A runaway generator fails at half of the machine's memory, before the Editor does.
        ("COMPlus_GCHeapHardLimitPercent", "32"),
    ]);
    Process::start(command).map_err(|error| no_result(SUBJECT, &error))
}

/// Makes the next start build the worker again.
pub fn discard(compiler: &Compiler, project: &Project) {
    for file in places(compiler, project) {
        let _ = fs::remove_file(file);
    }
}

/// A user's projects share one build. The project's own folder serves in a sandbox that may write nowhere else.
fn places(compiler: &Compiler, project: &Project) -> Vec<PathBuf> {
    let mut hash = Sha256::new();
    for text in SOURCES.iter().chain([&OPTIONS]) {
        hash.update(text);
    }
    // The compiler's small entry assembly holds the version and commit of its libraries.
    hash.update(fs::read(&compiler.program).unwrap_or_default());
    let framework = compiler.framework().unwrap_or_default();
    hash.update(framework.file_name().unwrap_or_default().as_encoded_bytes());
    let name = hex::encode(&hash.finalize()[..12]);
    let folders = user_folder().into_iter().chain([project.state_folder()]);
    (folders.map(|folder| folder.join("worker").join(&name).join(FILE_NAME))).collect()
}

/// Works in a folder of its own and then renames, so several processes may build at once.
fn build<'a>(
    compiler: &Compiler,
    places: &'a [PathBuf],
    stop: &CancellationToken,
) -> Result<&'a PathBuf, Failure> {
    let mut scratch = Err(io::ErrorKind::NotFound.into());
    for place in places {
        scratch = scratch.or_else(|_| {
            let (folder, _) = atomic::prepare_destination(place)?;
            io::Result::Ok((place, tempfile::tempdir_in(folder)?))
        });
    }
    let (program, scratch) = scratch.map_err(cannot_write)?;
    let mut arguments = format!("{OPTIONS} -out:{FILE_NAME}\n");
    for library in libraries(compiler).map_err(|error| no_result(SUBJECT, &error))? {
        arguments += &format!("-reference:{}\n", quote(&forward_slashes(&library))?);
    }
    for (number, source) in SOURCES.iter().enumerate() {
        fs::write(scratch.path().join(format!("{number}.cs")), source).map_err(cannot_write)?;
        arguments += &format!("{number}.cs\n");
    }
    fs::write(scratch.path().join("build.rsp"), arguments).map_err(cannot_write)?;

    let mut command = compiler.dotnet();
    command.arg(&compiler.program).current_dir(scratch.path());
    command.args(["-noconfig", "@build.rsp"]);
    let csc = Process::start(command).map_err(|error| no_result(SUBJECT, &error))?;
    let end = (csc.receive(BUILD_TIME_LIMIT, stop).err()).unwrap_or(Interruption::Stopped);
    let built = fs::read(scratch.path().join(FILE_NAME)).unwrap_or_default();
    if built.is_empty() || !matches!(end, Interruption::Ended(_)) {
        return Err(no_result(SUBJECT, &end));
    }
    match atomic::write(program, &built) {
        // Windows refuses to replace the build of a quicker process that already runs it.
        Err(error) if !program.is_file() => Err(cannot_write(error)),
        _ => Ok(program),
    }
}

/// An Editor has no reference assemblies for its runtime, so the runtime's own libraries serve. The compiler's copy of
/// one takes its place.
fn libraries(compiler: &Compiler) -> io::Result<Vec<PathBuf>> {
    let mut by_name = BTreeMap::new();
    for folder in [&compiler.framework()?, compiler.folder()] {
        for entry in fs::read_dir(folder)? {
            let file = entry?.path();
            if is_needed(&file) {
                by_name.insert(file.file_name().map(ToOwned::to_owned), file);
            }
        }
    }
    Ok(by_name.into_values().collect())
}

fn is_needed(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".dll").is_some_and(|name| {
        [
            "netstandard",
            "Microsoft.CodeAnalysis",
            "Microsoft.CodeAnalysis.CSharp",
        ]
        .contains(&name)
            || (name.starts_with("System.") && !name.contains(".Native"))
    })
}

fn cannot_write(error: io::Error) -> Failure {
    let explanation = format!(
        "The compiler's files cannot be written to Library/UnityMcp: {error}. \
         Free some disk space or make that folder writable."
    );
    unavailable("io_error", explanation)
}
