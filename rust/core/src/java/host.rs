//! One copy of Jynx's Java classes. Each class loader that loads the jar is a host of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use jynx_jvm::StaticMethod;
use jynx_python::Locked;
use jynx_typemap::{Frame, FrameError, Reader};

use super::Spares;
use crate::links::Scopes;
use crate::prelude::*;
use crate::runtime::Runtime;

/// Marks a release in a trailer. Below it are a count and a slot.
#[doc(alias = "java:Protocol")]
const RELEASE: u64 = 1 << 63;

/// How Python's calls reach a host.
pub enum Way {
    Jni(StaticMethod<1>),
    /// This process is a worker, and the host is in the JVM that started it.
    Lanes,
}

pub struct Host {
    pub id: u32,
    pub runtime: &'static Runtime,
    pub(super) way: Way,
    /// Whether the JVM never unloads its classes.
    pub is_permanent: bool,
    /// False for as long as Python is the host and no Java code has opened one.
    pub has_namespaces: AtomicBool,
    pub links: Scopes,
    pub(super) spares: Spares,
    /// What the next message tells Java that Python has dropped.
    released: Locked<Vec<u64>>,
    /// Whether there are any, which spares most messages the lock.
    has_released: AtomicBool,
}

impl Host {
    /// Gives back a Java object that was sent `count` times.
    pub fn release(&self, py: Python<'_>, slot: u32, count: u32) {
        self.add_release(py, RELEASE | u64::from(count) << 32 | u64::from(slot));
    }

    #[inline]
    fn add_release(&self, py: Python<'_>, release: u64) {
        self.released.with(py, |released| {
            released.push(release);
            self.has_released.store(true, Ordering::Relaxed);
        });
    }

    /// Undoes the trailer of a message that Java will never read.
    pub fn take_back(&self, py: Python<'_>, mut trailer: Reader<'_>) {
        while let Ok(entry) = trailer.get::<u64>() {
            if entry & RELEASE != 0 {
                self.add_release(py, entry);
            } else {
                self.runtime.handles.remove(py, entry);
            }
        }
    }

    /// Returns how many releases it wrote. They are kept if the trailer's count will not fit.
    #[inline]
    pub fn write_releases(
        &self,
        py: Python<'_>,
        frame: &Frame,
    ) -> std::result::Result<usize, FrameError> {
        if !self.has_released.load(Ordering::Relaxed) {
            return Ok(0);
        }
        self.released.with(py, |released| {
            frame.reserve(size_of_val(released.as_slice()) + size_of::<u32>())?;
            frame.put_bytes(bytemuck::cast_slice(released))?;
            self.has_released.store(false, Ordering::Relaxed);
            Ok(released.drain(..).len())
        })
    }
}

pub struct Hosts(Mutex<Vec<&'static Host>>);

impl Hosts {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn add(&self, runtime: &'static Runtime, way: Way, is_permanent: bool) -> u32 {
        let mut hosts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let id = hosts.len() as u32;
        hosts.push(Box::leak(Box::new(Host {
            id,
            runtime,
            way,
            is_permanent,
            has_namespaces: AtomicBool::new(false),
            links: Scopes::default(),
            spares: Spares::default(),
            released: Locked::default(),
            has_released: AtomicBool::new(false),
        })));
        id
    }

    pub fn find(&self, id: u32) -> Option<&'static Host> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(id as usize)
            .copied()
    }

    pub fn get(&self, id: u32) -> Result<&'static Host> {
        self.find(id).ok_or_else(Error::malformed)
    }
}
