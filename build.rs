fn main() {
    // `sqlx::migrate!` embeds the folder, and cargo does not see a new file in it unaided.
    println!("cargo:rerun-if-changed=migrations");
}
