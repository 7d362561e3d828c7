//! The large files that are built into the program: weights and the book.
//!
//! A native program maps them from its own file, once for all its engines. On the site each worker
//! has its own copy of the module's data, so there they lie in custom sections of the module, which
//! a worker reads only while it decodes them.

/// The bytes of the file `$name`, which lies beside the source file that asks for it.
#[cfg(not(all(target_family = "wasm", feature = "web")))]
macro_rules! embedded_file {
    ($name:literal) => {
        std::borrow::Cow::<[u8]>::Borrowed(include_bytes!($name))
    };
}

#[cfg(all(target_family = "wasm", feature = "web"))]
macro_rules! embedded_file {
    ($name:literal) => {{
        // A custom section is never loaded or run, so its name cannot clash with any symbol.
        #[unsafe(link_section = $name)]
        static _SECTION: [u8; include_bytes!($name).len()] = *include_bytes!($name);
        std::borrow::Cow::<[u8]>::Owned($crate::platform::custom_section($name))
    }};
}

pub(crate) use embedded_file;

/// A section that is missing has no bytes, which no decoder takes.
#[cfg(all(target_family = "wasm", feature = "web"))]
pub fn custom_section(name: &str) -> Vec<u8> {
    use js_sys::{ArrayBuffer, Uint8Array, WebAssembly};

    let sections = WebAssembly::Module::custom_sections(&wasm_bindgen::module().into(), name);
    let buffer = ArrayBuffer::from(sections.get(0));
    let bytes = Uint8Array::new(&buffer).to_vec();
    // This frees the browser's copy now. A worker that searches might not collect it for minutes.
    let _ = buffer.transfer_with_length(0);
    bytes
}
