//! Lists the web page's files, so that all of them are embedded.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=assets");
    let mut table = String::from("&[\n");
    list("", &mut table)?;
    table.push(']');
    let out = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out.join("assets.rs"), table)?)
}

fn list(folder: &str, table: &mut String) -> Result<(), Box<dyn Error>> {
    let on_disk = format!("assets{folder}");
    if !Path::new(&on_disk).is_dir() {
        return Ok(());
    }
    let mut entries = fs::read_dir(on_disk)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            list(&path, table)?;
        } else if let Some(media_type) = media_type(&path) {
            let mut hasher = DefaultHasher::new();
            fs::read(entry.path())?.hash(&mut hasher);
            let etag = format!("\"{:x}\"", hasher.finish());
            writeln!(
                table,
                "Asset {{ path: {path:?}, media_type: {media_type:?}, etag: {etag:?}, \
                 body: include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/assets\", {path:?})) }},"
            )?;
        }
    }
    Ok(())
}

/// A file of any other type is not served.
fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        "png" => Some("image/png"),
        _ => None,
    }
}
