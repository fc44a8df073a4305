//! Runs Windows programs under Wine.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::capture;

/// A Wine installation of its own, whose programs end when this is dropped.
pub struct Wine {
    prefix: PathBuf,
}

impl Wine {
    /// `write_random_library` builds `tests/wine/bcryptprimitives.c`, which is needed where Wine lacks it.
    pub fn install(
        prefix: PathBuf,
        write_random_library: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Self> {
        let wine = Self { prefix };
        capture(wine.tool("wine").args(["wineboot", "--init"]))?;
        let random = (wine.prefix).join("drive_c/windows/system32/bcryptprimitives.dll");
        if !random.exists() {
            write_random_library(&random)?;
        }
        Ok(wine)
    }

    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command
            .env("WINEPREFIX", &self.prefix)
            .env("WINEDEBUG", "-all,err+module")
            // Else Wine offers to download Mono and Gecko, and writes to the user's menus.
            .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
            .env("LC_ALL", "C.UTF-8")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Ends every program of this installation, and Wine's own services.
    pub fn stop(&self) {
        for option in ["--kill", "--wait"] {
            let _ = self.tool("wineserver").arg(option).output();
        }
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.stop();
    }
}
