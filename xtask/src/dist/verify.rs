//! Holds each built file to what its system needs, since most of them cannot be run where they are built.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use memchr::memmem;

use super::binary::Binary;
use super::target::{System, Target};
use crate::files::{read_text, workspace_root};
use crate::package::Binaries;

const INSTALL_NAME: &str = "@rpath/libunity_mcp_native.dylib";
/// The starts of the names of libraries that every such system has.
const WINDOWS_LIBRARIES: &[&str] = &[
    "advapi32.dll",
    "api-ms-win-core-",
    "api-ms-win-crt-",
    "bcrypt.dll",
    "bcryptprimitives.dll",
    "combase.dll",
    "iphlpapi.dll",
    "kernel32.dll",
    "ntdll.dll",
    "ole32.dll",
    "shell32.dll",
    "user32.dll",
    "userenv.dll",
    "ws2_32.dll",
];
const MAC_LIBRARIES: &[&str] = &["/usr/lib/libSystem.B.dylib"];
const LINUX_LIBRARIES: &[&str] = &[
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
];

pub fn check(target: &Target, binaries: &Binaries, local_folders: &[PathBuf]) -> Result<()> {
    let exports = declared_exports()?;
    for (path, exports) in [(&binaries.library, Some(&exports)), (&binaries.cli, None)] {
        let content = fs::read(path)?;
        let name = path.file_name().unwrap_or_default().display();
        let unfit = || format!("{}/{name} is not fit to ship", target.folder);
        let binary = Binary::read(&content).with_context(unfit)?;
        let mut faults = faults(&binary, target, exports);
        faults.extend(leaked_paths(&content, local_folders));
        ensure!(faults.is_empty(), "{}: {}", unfit(), faults.join("; "));
        let megabytes = content.len() as f64 / 1e6;
        let Binary { system, linked, .. } = binary;
        eprintln!(
            "{name}: {megabytes:.1} MB, {system}, links {}",
            linked.join(" ")
        );
    }
    Ok(())
}

/// `exports` is given for the library.
fn faults(binary: &Binary, target: &Target, exports: Option<&BTreeSet<String>>) -> Vec<String> {
    let mut faults = Vec::new();
    let mut require = |holds: bool, fault: &str| faults.extend((!holds).then(|| fault.to_owned()));
    let (runs, system_libraries) = match (binary.system, target.system) {
        (System::Windows, System::Windows) => (true, WINDOWS_LIBRARIES),
        (System::Mac(needs), System::Mac(oldest)) => (needs <= oldest, MAC_LIBRARIES),
        (System::Linux(needs), System::Linux(oldest)) => (needs <= oldest, LINUX_LIBRARIES),
        _ => (false, &[][..]),
    };
    let is_mac = matches!(target.system, System::Mac(_));
    require(
        runs,
        &format!("it needs {}, not {}", binary.system, target.system),
    );
    require(
        binary.cpu == Some(target.cpu),
        "it is for another processor",
    );
    require(
        binary.is_library == exports.is_some(),
        "it is the wrong kind of file",
    );
    require(binary.is_signed || !is_mac, "it is not signed");
    for library in &binary.linked {
        let is_known = system_libraries.iter().any(|it| library.starts_with(it));
        require(
            is_known,
            &format!("it links {library}, which a user may lack"),
        );
    }
    if let Some(exports) = exports {
        let differing = Vec::from_iter(exports.symmetric_difference(&binary.exports));
        require(
            differing.is_empty(),
            &format!("its exports and the C header differ in {differing:?}"),
        );
        require(
            binary.is_never_unloaded || target.system == System::Windows,
            "it can be unloaded",
        );
        require(
            !is_mac || binary.install_name.as_deref() == Some(INSTALL_NAME),
            &format!("its install name is not {INSTALL_NAME}"),
        );
    }
    faults
}

pub fn declared_exports() -> Result<BTreeSet<String>> {
    let header = read_text(&workspace_root().join("bindings/unity_mcp_native.h"))?;
    let declaration = regex::Regex::new(r"(?m)^\w+ (umcp_\w+)\(")?;
    let found = declaration.captures_iter(&header);
    Ok(found.map(|found| found[1].to_owned()).collect())
}

fn leaked_paths(content: &[u8], local_folders: &[PathBuf]) -> Vec<String> {
    let leak = |folder: &PathBuf| {
        let start = memmem::find(content, folder.join("").to_string_lossy().as_bytes())?;
        let text = content[start..].iter().take(200);
        let path = Vec::from_iter(text.copied().take_while(|it| !it.is_ascii_control()));
        let path = String::from_utf8_lossy(&path);
        Some(format!("it holds the path {path}"))
    };
    local_folders.iter().filter_map(leak).collect()
}

#[cfg(test)]
mod tests {
    use super::super::target::{ALL, Cpu, Version};
    use super::*;

    #[test]
    fn each_way_to_be_unfit_is_named() -> Result<()> {
        let target = ALL.iter().find(|it| it.cpu == Cpu::Arm64).unwrap();
        let exports = declared_exports()?;
        let fit = Binary {
            system: target.system,
            cpu: Some(Cpu::Arm64),
            is_library: true,
            exports: exports.clone(),
            linked: vec!["/usr/lib/libSystem.B.dylib".into()],
            is_never_unloaded: true,
            install_name: Some(INSTALL_NAME.into()),
            is_signed: true,
        };
        assert!(faults(&fit, target, Some(&exports)).is_empty());

        let says = |spoil: fn(&mut Binary), expected: &str| {
            let mut binary = fit.clone();
            spoil(&mut binary);
            let found = faults(&binary, target, Some(&exports)).concat();
            assert!(found.contains(expected), "{found:?} lacks {expected:?}");
        };
        says(
            |it| it.system = System::Mac(Version(11, 1)),
            "needs macOS 11.1",
        );
        says(|it| it.system = System::Windows, "needs Windows");
        says(|it| it.cpu = Some(Cpu::X64), "another processor");
        says(|it| it.is_library = false, "wrong kind");
        says(
            |it| it.exports.retain(|name| name != "umcp_take"),
            "umcp_take",
        );
        says(|it| it.exports.extend(["malloc".into()]), "malloc");
        says(|it| it.linked.push("/opt/libz.dylib".into()), "libz");
        says(|it| it.is_never_unloaded = false, "unloaded");
        says(|it| it.install_name = None, "install name");
        says(|it| it.is_signed = false, "not signed");
        Ok(())
    }

    #[test]
    fn a_folder_of_the_build_machine_is_found() {
        let folders = [PathBuf::from("checkout (1)")];
        let path = folders[0].join("lib.rs").display().to_string();
        let content = [b"\xff\0", path.as_bytes(), b"\0"].concat();
        assert_eq!(
            leaked_paths(&content, &folders),
            [format!("it holds the path {path}")]
        );
        assert!(leaked_paths(b"unity-mcp/lib.rs", &folders).is_empty());
    }
}
