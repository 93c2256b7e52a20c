//! The source keeps to the layers that `docs/architecture.md` lists.

use std::fs;
use std::path::Path;

use crate::support::repository;

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let layers: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    for folder in fs::read_dir(repository().join("src")).unwrap().flatten().filter(|entry| entry.path().is_dir()) {
        let (name, source) = (folder.file_name(), source_of(&folder.path()));
        let rank = layers.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("{name:?} is not listed"));
        for higher in &layers[rank + 1..] {
            assert!(!source.contains(&format!("crate::{higher}")), "{name:?} uses {higher}");
        }
    }
}
