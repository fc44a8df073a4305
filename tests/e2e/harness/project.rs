use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use xtask::{copy_folder, package, workspace_root};

use super::process::Process;
use super::{Client, eventually};

const MOVERS_OF_USER_FILES: [&str; 14] = [
    "APPDATA",
    "LOCALAPPDATA",
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "CLINE_DIR",
    "CLINE_DATA_DIR",
    "CLINE_MCP_SETTINGS_PATH",
    "JUNIE_HOME",
    "VSCODE_APPDATA",
    "VSCODE_PORTABLE",
    "ZDOTDIR",
    "ENV",
];

/// A scratch copy of the sample with the fixture tools, a user folder and a copy of the package.
pub struct Project {
    scratch: TempDir,
    shared_home: Option<PathBuf>,
}

impl Project {
    pub fn new() -> Self {
        let project = Self {
            scratch: tempfile::tempdir().unwrap(),
            shared_home: None,
        };
        let sample = workspace_root().join("examples/SampleProject");
        for folder in ["Assets", "ProjectSettings"] {
            copy_folder(&sample.join(folder), &project.path(folder)).unwrap();
        }
        // The sample's game needs two packages, and its scene would show up in every count of assets.
        fs::remove_dir_all(project.path("Assets/CoinGame")).unwrap();
        fs::remove_file(project.path("Assets/CoinGame.meta")).unwrap();
        project.add_fixtures("Tools");
        project
    }

    /// Another project of the same user.
    pub fn beside(other: &Self) -> Self {
        Self {
            shared_home: Some(other.home()),
            ..Self::new()
        }
    }

    /// A project in which Unity compiles every built-in tool, and no other.
    pub fn with_every_package() -> Self {
        let project = Self::new();
        fs::remove_dir_all(project.path("Assets/Editor")).unwrap();
        for source in xtask::stand_in::packages().unwrap() {
            let about = fs::read(source.join("package.json")).unwrap();
            let about: Value = serde_json::from_slice(&about).unwrap();
            let folder = format!("Packages/{}", about["name"].as_str().unwrap());
            copy_folder(&source, &project.path(&folder)).unwrap();
        }
        project
    }

    pub fn add_fixtures(&self, folder: &str) {
        let fixtures = workspace_root().join("tests/e2e/fixtures").join(folder);
        copy_folder(&fixtures, &self.path("Assets/Editor").join(folder)).unwrap();
    }

    /// The name has what breaks careless quoting, and what a careless test for clones would match.
    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("My MVP (1) é")
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn home(&self) -> PathBuf {
        (self.shared_home.clone()).unwrap_or_else(|| self.scratch.path().join("home"))
    }

    /// An embedded copy of the package, with the library and the CLI that Cargo built for this test.
    pub fn package(&self) -> PathBuf {
        let folder = self.path("Packages/dev.unitymcp.native");
        if !folder.exists() {
            let name = package::library_path(&folder);
            let built = std::env::current_exe().unwrap();
            let binaries = package::Binaries {
                library: built.with_file_name(name.file_name().unwrap()),
                cli: env!("CARGO_BIN_EXE_unity-mcp").into(),
            };
            package::stage_for_test(&binaries, &folder).unwrap();
        }
        folder
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let draft = self.scratch.path().join("draft");
        fs::write(&draft, content).unwrap();
        fs::rename(draft, path).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn set(&self, settings: Value) {
        self.write("UserSettings/McpSettings.asset", settings.to_string());
    }

    pub fn instance(&self) -> Option<Value> {
        let text = fs::read(self.path("Library/UnityMcp/instance.json")).ok()?;
        Some(serde_json::from_slice(&text).unwrap())
    }

    pub fn client(&self) -> Client {
        Client::new(&self.instance().expect("no server runs"))
    }

    /// The ids of the calls that the fixture tools really ran, in order.
    pub fn effects(&self) -> Vec<String> {
        let text = fs::read_to_string(self.path("effects.txt")).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }

    pub fn wait_for_effect(&self, id: &str) {
        eventually(|| self.effects().iter().any(|ran| ran == id).then_some(()));
    }

    /// Lets the fixture tools that wait go on.
    pub fn open_gate(&self) {
        self.write("gate", "");
    }

    pub fn cli(&self) -> Command {
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_unity-mcp")));
        self.confine(&mut command);
        command
    }

    /// The scratch user's home folder, where clients and shells keep their files.
    pub fn account(&self) -> PathBuf {
        let folder = self.home().with_file_name("account");
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    /// Keeps a program away from the files of the user who runs the tests.
    pub fn confine<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for variable in MOVERS_OF_USER_FILES {
            command.env_remove(variable);
        }
        command
            .envs(["HOME", "USERPROFILE"].map(|name| (name, self.account())))
            .env("SHELL", "/bin/sh")
            .env("UNITY_MCP_HOME", self.home())
    }

    /// Gives the scratch user the builds of the compiler's worker that all tests share, which saves each some seconds.
    pub fn share_worker_builds(&self) {
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("worker");
        for folder in [&shared, &self.home()] {
            fs::create_dir_all(folder).unwrap();
        }
        #[cfg(unix)]
        let _ = std::os::unix::fs::symlink(shared, self.home().join("worker"));
    }

    /// Runs `unity-mcp serve` until the result is dropped.
    pub fn serve(&self) -> Process {
        let server = Process::spawn(self.cli().arg("serve").arg(self.root()));
        let url = server.next_line();
        assert_eq!(url, format!("ready {}", self.client().url));
        server
    }
}
