//! The plugin embeds the page's bundle, which is not committed. This says how to make it when it is missing.

const BUNDLE: &str = "../ui/dist/page.html";

fn main() {
    println!("cargo::rerun-if-changed={BUNDLE}");
    if !std::path::Path::new(BUNDLE).exists() {
        println!("cargo::error=the page has not been bundled; run `./build.sh page` at the root of the checkout");
    }
}
