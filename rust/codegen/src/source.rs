//! A Rust file, parsed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use syn::parse::Parse;
use syn::{Item, ItemConst};

pub struct Source {
    /// What an error calls the file.
    pub name: String,
    pub items: Vec<Item>,
}

impl Source {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let file = syn::parse_file(text).with_context(|| format!("{name} is not valid Rust"))?;
        Ok(Self {
            name: name.into(),
            items: file.items,
        })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        Self::parse(&name, &text)
    }

    /// Every file in the `src` of every crate in a folder.
    pub fn open_crates(crates: &Path) -> Result<Vec<Self>> {
        let sources = fs::read_dir(crates)?.map(|folder| Ok(folder?.path().join("src")));
        Self::open_all(sources.collect::<Result<_>>()?)
    }

    /// Every file in these folders, in the same order on every machine.
    pub fn open_all(mut pending: Vec<PathBuf>) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                for child in fs::read_dir(path)? {
                    pending.push(child?.path());
                }
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                files.push(path);
            }
        }
        files.sort();
        files.iter().map(|path| Self::open(path)).collect()
    }

    pub fn constant(&self, name: &str) -> Option<&ItemConst> {
        self.items.iter().find_map(|item| match item {
            Item::Const(constant) if constant.ident == name => Some(constant),
            _ => None,
        })
    }

    /// What each use of a macro at the top level of the file is given.
    pub fn uses_of<T: Parse>(&self, name: &str) -> Result<Vec<T>> {
        let uses = self.items.iter().filter_map(|item| match item {
            Item::Macro(item) if item.mac.path.segments.last()?.ident == name => Some(&item.mac),
            _ => None,
        });
        let parsed: syn::Result<_> = uses.map(|each| each.parse_body()).collect();
        parsed.with_context(|| format!("cannot read a {name}! in {}", self.name))
    }
}
