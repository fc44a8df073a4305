//! Builds and starts the stand-in Unity Editor in `tests/editor/`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::csharp::{Assembly, COMPILER_OPTIONS, Toolchain, UnityVersion};
use crate::files::{
    copy_file, ensure_folder, fingerprint, target_folder, visible_files, workspace_root,
};

const PROGRAM: &str = "StandInEditor.exe";

/// What runs the scripts.
#[derive(Clone, Copy, PartialEq)]
pub enum Runtime {
    /// A reload unloads an AppDomain.
    Mono,
    /// The same, as the oldest release of Unity that the package supports.
    OldestMono,
    /// A reload drops a collectible `AssemblyLoadContext`, as in Unity's CoreCLR Editor.
    Dotnet,
}

pub struct StandIn {
    toolchain: Toolchain,
    runtime: Runtime,
    version: UnityVersion,
    folder: PathBuf,
}

impl StandIn {
    pub fn build() -> Result<Self> {
        Self::build_for(Runtime::Mono)
    }

    /// Each state of the sources is built once, into a folder of its own, so running Editors are not disturbed.
    pub fn build_for(runtime: Runtime) -> Result<Self> {
        let toolchain = Toolchain::find()?;
        let version = match runtime {
            Runtime::Mono => UnityVersion::STAND_IN,
            Runtime::OldestMono => UnityVersion::OLDEST,
            Runtime::Dotnet => UnityVersion::NEWEST,
        };
        let (system, newtonsoft, config) = match runtime {
            Runtime::Mono | Runtime::OldestMono => (
                toolchain.mono_references(),
                toolchain.newtonsoft(),
                "StandInEditor.exe.config",
            ),
            Runtime::Dotnet => (
                toolchain.modern_references()?,
                toolchain.modern_newtonsoft(),
                "StandInEditor.runtimeconfig.json",
            ),
        };
        let mut options = COMPILER_OPTIONS.to_vec();
        // Scripts are written for .NET Standard 2.1, which has none of these annotations.
        options.extend((runtime == Runtime::Dotnet).then_some("-nowarn:nullable,SYSLIB0050"));
        let installation = serde_json::to_string_pretty(&json!({
            "unityVersion": version.full_name(),
            "defines": version.defines(),
            "dotnet": toolchain.dotnet_path(),
            "compiler": toolchain.compiler(),
            "compilerOptions": options,
            "systemReferences": system,
        }))?;
        let key = fingerprint(&source_folder(), &installation)?;
        let folder = target_folder().join("stand-in").join(&key);

        ensure_folder(&folder, &key, || {
            let mut settings = Assembly::new(&toolchain, version, &folder)
                .references(&system)
                .references(std::slice::from_ref(&newtonsoft));
            if runtime == Runtime::Dotnet {
                settings = settings.option("-define:NET");
            }
            let api = UnityApi::compile(&settings)?;
            api.compile_host(&settings)?;
            copy_file(
                &source_folder().join("Host").join(config),
                &folder.join(config),
            )?;
            copy_file(&newtonsoft, &folder.join("Newtonsoft.Json.dll"))?;
            fs::write(folder.join("installation.json"), &installation)?;
            link_bundled_sdk(&toolchain, &folder.join("Contents"))
        })?;
        Ok(Self {
            toolchain,
            runtime,
            version,
            folder,
        })
    }

    /// The version of Unity that this imitates, such as `2022.3.62f1`.
    pub fn version(&self) -> String {
        self.version.full_name()
    }

    /// Opens `project` with the package in the folder `package`.
    pub fn command(&self, project: &Path, package: &Path) -> Command {
        let mut command = self.bare_command();
        command.arg("-projectPath").arg(project);
        command.arg("--package").arg(package);
        command
    }

    /// Writes `Editor/Unity` into the folder: a shell script that takes Unity's own arguments. It lists each
    /// process that it starts in `Unity.pids` beside it.
    pub fn install(&self, folder: &Path) -> Result<PathBuf> {
        let program = folder.join("Editor").join("Unity");
        let quote = |word: &OsStr| Ok(shlex::try_quote(&word.to_string_lossy())?.into_owned());
        let mut command = self.bare_command();
        command.arg("--installed-as").arg(&program);
        let mut script = "#!/bin/sh\n".to_owned();
        for (name, value) in command.get_envs() {
            script += &format!(
                "export {}={}\n",
                name.display(),
                quote(value.unwrap_or_default())?
            );
        }
        let words = [command.get_program()]
            .into_iter()
            .chain(command.get_args());
        let words = words.map(quote).collect::<Result<Vec<_>>>()?;
        let pids = quote(program.with_extension("pids").as_os_str())?;
        script += &format!("echo $$ >> {pids}\nexec {} \"$@\"\n", words.join(" "));

        fs::create_dir_all(folder.join("Editor"))?;
        fs::write(&program, script)?;
        #[cfg(unix)]
        fs::set_permissions(
            &program,
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )?;
        Ok(program)
    }

    fn bare_command(&self) -> Command {
        let (program, option) = match self.runtime {
            // Without --debug, stack traces have no files or lines.
            Runtime::Mono | Runtime::OldestMono => (self.toolchain.mono.clone(), "--debug"),
            Runtime::Dotnet => (self.toolchain.dotnet_path(), "exec"),
        };
        let mut command = self.toolchain.command(&program);
        command.arg(option).arg(self.folder.join(PROGRAM));
        command
            .arg("--cache")
            .arg(self.folder.with_file_name("cache"));
        command
    }
}

/// Builds a Roslyn analyzer or source generator that the stand-in's compiler can load.
pub fn compile_analyzer(source: &Path, folder: &Path, file_name: &str) -> Result<PathBuf> {
    let toolchain = Toolchain::find()?;
    let compiler = toolchain.compiler();
    Assembly::new(&toolchain, UnityVersion::STAND_IN, folder)
        .references(&toolchain.modern_references()?)
        .references(&[toolchain.modern_newtonsoft()])
        .references(&[compiler.with_file_name("Microsoft.CodeAnalysis.dll")])
        .compile(file_name, &[source.to_owned()])
}

/// The stand-in's libraries.
pub(crate) struct UnityApi {
    contracts: PathBuf,
    /// UnityEngine.dll and UnityEditor.dll.
    pub assemblies: [PathBuf; 2],
}

impl UnityApi {
    pub fn compile(settings: &Assembly) -> Result<Self> {
        let contracts = compile_part(
            settings.clone().option("-unsafe"),
            "Contracts",
            "StandIn.Contracts.dll",
        )?;
        let settings = settings
            .clone()
            .references(std::slice::from_ref(&contracts));
        let engine = compile_part(settings.clone(), "UnityEngine", "UnityEngine.dll")?;
        let editor = compile_part(
            settings.references(std::slice::from_ref(&engine)),
            "UnityEditor",
            "UnityEditor.dll",
        )?;
        Ok(Self {
            contracts,
            assemblies: [engine, editor],
        })
    }

    pub fn compile_host(&self, settings: &Assembly) -> Result<PathBuf> {
        compile_part(
            settings
                .clone()
                .references(std::slice::from_ref(&self.contracts)),
            "Host",
            PROGRAM,
        )
    }
}

/// The part of the host that only .NET compiles, for the linter.
pub(crate) fn compile_dotnet_part(settings: Assembly) -> Result<PathBuf> {
    let mut sources = visible_files(&source_folder().join("Contracts"), "cs")?;
    sources.push(source_folder().join("Host/Runtimes/ScriptSpace.Dotnet.cs"));
    (settings.option("-define:NET").option("-unsafe"))
        // The contracts override a member of Mono's remoting, which .NET has made obsolete.
        .option("-nowarn:CS0672,CS8764")
        .option("-nullable:enable")
        .compile("DotnetHost.dll", &sources)
}

/// The folders of the stand-in's own versions of Unity's packages and modules.
pub fn packages() -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(source_folder())? {
        folders.push(entry?.path());
    }
    folders.retain(|folder| folder.join("package.json").is_file());
    folders.sort();
    Ok(folders)
}

pub(crate) fn source_folder() -> PathBuf {
    workspace_root().join("tests").join("editor")
}

fn compile_part(assembly: Assembly, folder: &str, file_name: &str) -> Result<PathBuf> {
    assembly.option("-nullable:enable").compile(
        file_name,
        &visible_files(&source_folder().join(folder), "cs")?,
    )
}

/// The SDK has the layout of the compiler that recent Unity versions bundle.
pub(crate) fn link_bundled_sdk(toolchain: &Toolchain, contents: &Path) -> Result<()> {
    fs::create_dir_all(contents)?;
    let link = contents.join("DotNetSdk");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&toolchain.dotnet_root, link)?;
    #[cfg(windows)]
    if let Err(error) = std::os::windows::fs::symlink_dir(&toolchain.dotnet_root, link) {
        eprintln!(
            "The stand-in Editor will have no bundled compiler; links need Developer Mode: {error}"
        );
    }
    Ok(())
}
