//! A host with a plugin loaded, a temporary folder and a chat session in it.
//!
//! The real plugin and driver are taken from `GRAPHIFY_PLUGIN` and `GRAPHIFY_DRIVER`, or else from where cargo builds
//! them. `./build.sh test` builds both first.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use graphify_host::{Config, Folder, Host, Request, Session, ToolResult};
use serde_json::{Value, json};
use tempfile::TempDir;

const DRIVER: &str = "graphify-driver";

pub struct Fixture {
    pub host: Host,
    pub folder: Folder,
    pub session: Session,
    /// Loads a second host on the same data, as a restart does.
    pub config: Config,
    temporary: TempDir,
}

impl Fixture {
    /// The real plugin and driver, with these files in the folder and every switch off.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let plugin = built("GRAPHIFY_PLUGIN", "wasm32-unknown-unknown/plugin/graphify_plugin.wasm");
        let fixture = Self::with_plugin(&fs::read(plugin).unwrap());
        symlink(built("GRAPHIFY_DRIVER", "debug/graphify-driver"), fixture.programs().join(DRIVER)).unwrap();
        for (path, text) in files {
            fixture.write(path, text);
        }
        fixture
    }

    /// Any module, with an empty folder and no driver. The host's environment holds `PATH` and one secret.
    pub fn with_plugin(module: &[u8]) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let [root, programs] = ["folder", "programs"].map(|name| temporary.path().join(name));
        for directory in [&root, &programs] {
            fs::create_dir(directory).unwrap();
        }
        let plugin = programs.join("plugin.wasm");
        fs::write(&plugin, module).unwrap();
        // A driver that the developer has installed must not stand in for the one under test.
        let inherited = env::var_os("PATH").unwrap();
        let system = env::split_paths(&inherited).filter(|directory| !directory.join(DRIVER).exists());
        let path = env::join_paths([programs].into_iter().chain(system)).unwrap();
        let environment = [("PATH".into(), path), ("HOST_API_KEY".into(), "zq81-host-key".into())].into();
        let config = Config { plugin, data_dir: temporary.path().join("data"), environment };
        let host = Host::load(config.clone()).unwrap();
        let folder = host.open_folder(&root).unwrap();
        Self { session: host.open_session(&folder), host, folder, config, temporary }
    }

    /// The directory that holds the folder, for files that must stay out of reach.
    pub fn outside(&self) -> &Path {
        self.temporary.path()
    }

    /// First on the host's `PATH`. It holds `plugin.wasm` and the driver.
    pub fn programs(&self) -> PathBuf {
        self.outside().join("programs")
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.root().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Puts a shell script in the driver's place.
    pub fn replace_driver(&self, script: &str) {
        let (source, driver) = (self.outside().join("driver.sh"), self.programs().join(DRIVER));
        fs::write(&source, format!("#!/bin/sh\n{script}\n")).unwrap();
        if driver.exists() {
            fs::remove_file(&driver).unwrap();
        }
        // A file that this process wrote could still be open in another test's fork, and then cannot be run.
        assert!(Command::new("install").args(["-m", "755"]).args([source, driver]).status().unwrap().success());
    }

    /// Saves operator variables whose values are common in JSON, numbers, paths and names.
    pub fn set_awkward_variables(&self) {
        for (name, value) in [("DEBUG", "true"), ("PORT", "8080"), ("STAGE", "production"), ("MODE", "basicmode")] {
            self.host.set_variable(name, value);
        }
    }

    /// Calls a tool from the chat session.
    pub fn call(&self, tool: &str, arguments: Value) -> ToolResult {
        self.host.call_tool(&self.session, tool, &arguments).unwrap()
    }

    /// The status and body of an authed route, such as `repos` or `graph?repo=.`.
    pub fn get(&self, route: &str) -> (u16, Value) {
        self.send(Request::from_page(&self.folder, "GET", route))
    }

    pub fn post(&self, route: &str, body: Value) -> (u16, Value) {
        self.send(Request::from_page(&self.folder, "POST", route).body(body))
    }

    pub fn send(&self, request: Request) -> (u16, Value) {
        let response = self.host.request(&request.header("authorization", "Bearer operator-login"));
        (response.status, serde_json::from_str(&response.body).unwrap())
    }

    /// Switches on the folder and one repo, as the page does.
    pub fn enable(&self, repo: &str) {
        for scope in ["folder", "repo"] {
            let (status, body) = self.post("enable", json!({"scope": scope, "repo": repo, "enabled": true}));
            assert_eq!(status, 200, "{body}");
        }
    }

    /// Calls `graphify_build` until the build has ended, and returns its last answer.
    pub fn build(&self, repo: &str) -> Value {
        (0..600)
            .map(|_| self.call("graphify_build", json!({"repo": repo})).value)
            .find(|answer| answer["building"] != true)
            .expect("the build never ended")
    }

    /// How many commands the plugin has asked to run.
    pub fn execs(&self) -> usize {
        self.host.call_count("exec") + self.host.call_count("exec_any")
    }
}

fn built(variable: &str, in_target: &str) -> PathBuf {
    let usual = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../target").join(in_target);
    let path = env::var_os(variable).map_or_else(usual, PathBuf::from);
    path.canonicalize()
        .unwrap_or_else(|_| panic!("{} is missing: run ./build.sh test, or set {variable}", path.display()))
}
