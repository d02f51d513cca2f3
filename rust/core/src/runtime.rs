//! The state of the process's one interpreter.

use std::sync::Mutex;

use jynx_python::Locked;
use jynx_python::floats::Floats;
use jynx_python::locals::Locals;
use jynx_python::startup::MainThread;
use once_cell::sync::OnceCell;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::crossing::Keys;
use crate::handles::Handles;
use crate::java::{Classes, Epoch, Hosts, Stubs};
use crate::plugins::Plugins;
use crate::registry::Registry;
use crate::{links, log, package};

pub struct Runtime {
    pub registry: Registry,
    pub plugins: Plugins,
    pub handles: Locked<Handles>,
    /// Interned strings, by the numbers that Java knows them by.
    pub names: Locked<Vec<Py<PyString>>>,
    pub keys: Locked<Keys>,
    pub floats: Floats,
    pub hosts: Hosts,
    pub stubs: Locked<Stubs>,
    pub classes: Locked<Classes>,
    pub links: Locked<links::Table>,
    pub epoch: Epoch,
    pub log: Mutex<log::Queue>,
    /// What ended threads had in Python. It is dropped on a thread that can still call Java.
    pub orphans: Mutex<Vec<Locals>>,
    started: OnceCell<Result<(), String>>,
}

pub static RUNTIME: Runtime = Runtime {
    registry: Registry::new(),
    plugins: Plugins::new(),
    handles: Locked::new(Handles::new()),
    names: Locked::new(Vec::new()),
    keys: Locked::new(Keys::new()),
    floats: Floats::new(),
    hosts: Hosts::new(),
    stubs: Locked::new(Stubs::new()),
    classes: Locked::new(Classes::new()),
    links: Locked::new(links::Table::new()),
    epoch: Epoch::new(),
    log: Mutex::new(log::Queue::new()),
    orphans: Mutex::new(Vec::new()),
    started: OnceCell::new(),
};

impl Runtime {
    /// Starts CPython the first time. A failure is final, because it cannot be initialised twice.
    pub fn start(&self, executable: &str, main_thread: MainThread) -> Result<(), String> {
        let started = self.started.get_or_init(|| {
            log::install();
            // SAFETY: the loader opened libpython before this library, and the cell runs this once.
            unsafe { jynx_python::startup::start(executable, main_thread, prepare) }?;
            tracing::debug!(executable, "started CPython");
            Ok(())
        });
        started.clone()
    }
}

fn prepare(py: Python<'_>) -> Result<(), String> {
    (RUNTIME.registry.register_builtins())?;
    jynx_python::thread::install::<crate::server::Operations>(crate::activity::end_thread);
    package::install(py).map_err(|error| error.to_string())
}
