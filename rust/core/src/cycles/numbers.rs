//! A number for each container, by its address.
//!
//! Objects that were made together lie together, and so do their numbers here. A hash table of
//! millions of addresses would miss the processor's cache on every look.

use std::iter::repeat_n;

use super::scratch::{List, Map, list};

/// No container is smaller, with the collector's header.
const GRAIN: usize = 32;
const PAGE: usize = 4096;

pub struct Numbers {
    /// Where each page's cells start.
    pages: Map<usize, usize>,
    cells: List<u32>,
}

impl Numbers {
    pub const NONE: u32 = u32::MAX;

    pub fn new() -> Self {
        Self {
            pages: Map::default(),
            cells: list([]),
        }
    }

    /// The container's cell, which holds [`Numbers::NONE`] at first.
    #[inline]
    pub fn at(&mut self, address: usize) -> &mut u32 {
        let start = *self.pages.entry(address / PAGE).or_insert_with(|| {
            self.cells.extend(repeat_n(Self::NONE, PAGE / GRAIN));
            self.cells.len() - PAGE / GRAIN
        });
        &mut self.cells[start + address % PAGE / GRAIN]
    }
}
