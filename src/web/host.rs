//! The functions of `page/host.js`. A file is named by its folder and its name.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = isCancelled)]
    pub fn is_cancelled() -> bool;

    #[wasm_bindgen(js_name = sendProgress)]
    pub fn send_progress(line: &str);

    /// A JSON list with the `name`, `modified` and `bytes` of each file.
    #[wasm_bindgen(js_name = listFiles)]
    pub fn list_files(folder: &str) -> String;

    #[wasm_bindgen(js_name = readFile)]
    pub fn read_file(folder: &str, name: &str) -> Option<Vec<u8>>;

    /// Without content, it removes the file.
    #[wasm_bindgen(js_name = writeFile)]
    pub fn write_file(folder: &str, name: &str, content: Option<Vec<u8>>);
}
