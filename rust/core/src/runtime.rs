//! The tables of one interpreter. Each host points to its runtime, and so does each crossing.

use jynx_logic::epoch::Epoch;
use jynx_python::floats::Floats;

use crate::buffers::Copies;
use crate::crossing::Keys;
use crate::handles::Handles;
use crate::java::{Classes, Hosts, Stubs};
use crate::links;
use crate::log::Log;
use crate::names::Names;
use crate::orphans::Orphans;
use crate::plugins::Plugins;
use crate::registry::Registry;

pub struct Runtime {
    pub registry: Registry,
    pub plugins: Plugins,
    pub handles: Handles,
    pub names: Names,
    pub keys: Keys,
    pub floats: Floats,
    pub hosts: Hosts,
    pub stubs: Stubs,
    pub classes: Classes,
    pub links: links::Table,
    pub copies: Copies,
    pub epoch: Epoch,
    pub log: Log,
    pub orphans: Orphans,
}

impl Runtime {
    pub const fn new() -> Self {
        Self {
            registry: Registry::new(),
            plugins: Plugins::new(),
            handles: Handles::new(),
            names: Names::new(),
            keys: Keys::new(),
            floats: Floats::new(),
            hosts: Hosts::new(),
            stubs: Stubs::new(),
            classes: Classes::new(),
            links: links::Table::new(),
            copies: Copies::new(),
            epoch: Epoch::new(),
            log: Log::new(),
            orphans: Orphans::new(),
        }
    }
}
