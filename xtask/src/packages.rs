//! Python and Java, and the packages of theirs that the tests and lints use.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell::{Run, command};
use crate::tools::{Missing, Tool, cached};

const PYTHON: Tool = Tool {
    needed: "Python 3.10 or later with venv",
    is_good: |program| {
        let check = "import ensurepip, sys; sys.exit(sys.version_info < (3, 10))";
        command(program).args(["-c", check]).read().is_ok()
    },
    ..Tool::debian("python3", &["python3-venv"])
};

pub const JAVA: Tool = Tool {
    needed: "the java of a JDK, 17 or later",
    variable: Some("HASHWOOD_JAVA"),
    is_good: |program| {
        let modules = command(program).arg("--list-modules").read();
        modules.is_ok_and(|modules| compiler_version(&modules) >= Some(17))
    },
    ..Tool::debian("java", &["default-jdk-headless"])
};

const MAVEN: Tool = Tool::debian("mvn", &["maven"]);

const NPM: Tool = Tool::debian("npm", &["npm"]);

const BCPROV_VERSION: &str = "1.87";

fn compiler_version(modules: &str) -> Option<u32> {
    let version = modules.split_once("jdk.compiler@")?.1;
    version
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// As [`cached`], where a failure to install is [`Missing`].
fn install(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    cached(name, fill).map_err(|error| Missing(format!("needs {name}: {error:#}")).into())
}

/// The `bin` folder of a virtual environment that holds a package of PyPI.
fn pip_install(package: &str, version: &str) -> Result<PathBuf> {
    pip_install_all(&[&format!("{package}=={version}")])
}

/// The same with several, each given as `package==version`.
fn pip_install_all(packages: &[&str]) -> Result<PathBuf> {
    let venv = install(&packages.join("-").replace("==", "-"), |venv| {
        let arguments: Vec<_> = packages.iter().map(OsStr::new).collect();
        new_environment(venv, &arguments).map(drop)
    })?;
    Ok(venv.join("bin"))
}

/// Makes a virtual environment with what `pip install` takes from `arguments`, and gives its Python.
pub fn new_environment(venv: &Path, arguments: &[&OsStr]) -> Result<PathBuf> {
    let create = |venv: &Path, options: &[&str]| {
        let mut python = command(PYTHON.get()?);
        python
            .args(["-m", "venv"])
            .args(options)
            .arg(venv)
            .run_aside()
    };
    // Setting pip up takes longer than most packages do, so all borrow one copy.
    let pip = install("pip", |venv| create(venv, &[]))?.join("bin/python");
    create(venv, &["--without-pip"])?;
    let python = venv.join("bin/python");
    command(&python)
        .args(["-m", "pip", "install", "--quiet", "--no-compile"])
        .arg("--disable-pip-version-check")
        .args(arguments)
        .env("PYTHONPATH", site_packages(&pip)?)
        .run_aside()?;
    Ok(python)
}

pub fn site_packages(python: &Path) -> Result<String> {
    let ask = "import sysconfig; print(sysconfig.get_path('platlib'))";
    command(python).args(["-c", ask]).read()
}

/// A Python that can import pyhsslms.
pub fn pyhsslms() -> Result<PathBuf> {
    Ok(pip_install("pyhsslms", "2.0.0")?.join("python"))
}

/// MCUboot's tool for making and checking images.
pub fn imgtool() -> Result<PathBuf> {
    Ok(pip_install("imgtool", "2.5.0")?.join("imgtool"))
}

/// A Python that can import Unicorn.
pub fn unicorn() -> Result<PathBuf> {
    Ok(pip_install("unicorn", "2.1.4")?.join("python"))
}

/// The root of the sources of the Ibex processor.
pub fn ibex() -> Result<PathBuf> {
    let python = pip_install("pythondata-cpu-ibex", "0.0.post2937")?.join("python");
    let ask = "import pythondata_cpu_ibex as it; print(it.data_location)";
    Ok(command(python).args(["-c", ask]).read()?.into())
}

/// A Python with python-fido2, and pytest and Playwright to drive it and a browser.
pub fn fido_clients() -> Result<PathBuf> {
    let packages = ["fido2==2.3.0", "pytest==9.2.0", "playwright==1.66.1"];
    Ok(pip_install_all(&packages)?.join("python"))
}

/// The `bin` folder of a Python with maturin and pytest.
pub fn wheel_tools() -> Result<PathBuf> {
    pip_install_all(&["maturin==1.17.1", "pytest==9.2.0"])
}

/// A `node_modules` with eslint, TypeScript, and the types of Chromium's extension API.
pub fn js_linters() -> Result<PathBuf> {
    const PACKAGES: [&str; 5] = [
        "eslint@10.17.0",
        "@eslint/js@10.0.1",
        "globals@17.15.1",
        "typescript@7.1.2",
        "@types/chrome@0.3.10",
    ];
    let name = PACKAGES.join("-").replace(['@', '/'], "_");
    let folder = install(&name, |folder| {
        std::fs::create_dir(folder)?;
        command(NPM.get()?)
            .args([
                "install",
                "--silent",
                "--no-audit",
                "--ignore-scripts",
                "--prefix",
            ])
            .arg(folder)
            .args(PACKAGES)
            .run_aside()
    })?;
    Ok(folder.join("node_modules"))
}

pub fn mypy() -> Result<PathBuf> {
    Ok(pip_install("mypy", "2.4.1")?.join("mypy"))
}

pub fn ruff() -> Result<PathBuf> {
    Ok(pip_install("ruff", "0.17.8")?.join("ruff"))
}

/// The class path of Bouncy Castle's provider, certificates and CMS.
pub fn bcprov() -> Result<PathBuf> {
    let jars = [
        bouncy_castle("bcprov")?,
        bouncy_castle("bcutil")?,
        bouncy_castle("bcpkix")?,
    ];
    Ok(std::env::join_paths(jars)?.into())
}

fn bouncy_castle(jar: &str) -> Result<PathBuf> {
    let name = format!("{jar}-jdk18on-{BCPROV_VERSION}");
    let folder = install(&name, |folder| {
        std::fs::create_dir(folder)?;
        command(MAVEN.get()?)
            .current_dir(folder)
            .args(["--batch-mode", "--quiet", "--strict-checksums"])
            .arg("org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy")
            .arg(format!(
                "-Dartifact=org.bouncycastle:{jar}-jdk18on:{BCPROV_VERSION}"
            ))
            .arg(format!("-DoutputDirectory={}", folder.display()))
            .run_aside()
    })?;
    Ok(folder.join(format!("{name}.jar")))
}

/// The liberty file of the OSU 180 nm cells. Debian's package is only unpacked, as to install it
/// would bring in a whole design flow.
pub fn osu018() -> Result<PathBuf> {
    const PACKAGE: &str = "qflow-tech-osu018";
    const FILE: &str = "usr/share/qflow/tech/osu018/osu018_stdcells.lib";
    let installed = Path::new("/").join(FILE);
    if installed.is_file() {
        return Ok(installed);
    }
    let folder = install(PACKAGE, |folder| {
        let download = tempfile::tempdir()?;
        command("apt-get")
            .current_dir(&download)
            .args(["-qq", "download", PACKAGE])
            .run_aside()
            .with_context(|| format!("run `sudo apt-get update`, or put its file at /{FILE}"))?;
        let package = download.path().read_dir()?.next();
        command("dpkg-deb")
            .arg("--extract")
            .arg(package.context("apt-get downloaded nothing")??.path())
            .arg(folder)
            .run_aside()
    })?;
    Ok(folder.join(FILE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_java_without_a_compiler_will_not_do() {
        assert_eq!(
            compiler_version("java.base@17.0.15\njdk.compiler@17.0.15\n"),
            Some(17)
        );
        assert_eq!(compiler_version("jdk.compiler@25\njdk.jfr@25"), Some(25));
        assert_eq!(compiler_version("java.base@21\njava.compiler@21"), None);
    }
}
