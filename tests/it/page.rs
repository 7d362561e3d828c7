//! The review page in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Sandbox, WHITE_PASSES};

const NAME: &str =
    "</script><script>document.title='attacked'</script><img src=x onerror=alert(1)>";

/// Uses the page as a reader would, and leaves what it saw in the document.
const READER: &str = r##"<script>
const seen = { steps: [] };
const note = () => seen.steps.push([byId("count").textContent.split("\n")[0], document.querySelectorAll("#board .X, #board .O").length]);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
const click = (id, share) => {
  const box = byId(id).getBoundingClientRect();
  byId(id).dispatchEvent(new MouseEvent("click", { clientX: box.left + share * box.width }));
};
for (const act of [() => press("Home"), () => press("ArrowRight"), () => click("next", 0.5), () => click("board", 0.9),
  () => press("ArrowLeft"), () => click("graph", 1), () => press("Home")]) { act(); note(); }
document.querySelector("#players .white button").click();
seen.marks = [".played.blunder", ".best"].map((mark) => document.querySelectorAll("#board " + mark).length);
seen.values = document.querySelectorAll("#board .value").length === game.choices[shown].length;
const followed = games[0].moves.slice(0, 2).map((move) => move.move).reduce(after, game.boards[0]);
document.querySelectorAll("#lines button")[1].click();
seen.lines = [followed === game.boards[2], byId("count").textContent.startsWith(`${shown} + 2`)];
seen.heading = byId("title").textContent;
seen.injected = document.querySelectorAll("img").length + Number(document.title === "attacked");
seen.fits = document.documentElement.scrollWidth <= innerWidth;
document.body.textContent = "SEEN" + JSON.stringify(seen).replace(/[<>&]/g, (c) => "\\u00" + c.charCodeAt(0).toString(16)) + "SEEN";
</script>"##;

#[test]
#[ignore = "needs chromium"]
fn the_page_steps_through_a_game_and_keeps_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", format!("[Black \"<script>\"]\n[White \"{NAME}\"]\n{WHITE_PASSES}"));
    sandbox.run("analyze game.pgn --depth 4 --html page.html").succeeded();
    sandbox.write(
        "used.html",
        sandbox.read("page.html").replace("</body>", &format!("{READER}</body>")),
    );

    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--window-size=500,900",
    ]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]);
    #[cfg(unix)]
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser
        .arg(format!("--user-data-dir={}", sandbox.path("profile").display()))
        .arg(sandbox.path("used.html"));
    let document = String::from_utf8(browser.output().unwrap().stdout).unwrap();

    let seen: Value =
        serde_json::from_str(document.split("SEEN").nth(1).expect("the reader ran")).unwrap();
    let steps = [0, 1, 2, 3, 2, 43, 0].map(|moves| json!([format!("{moves} / 43"), 4 + moves]));
    let heading = format!("<script> \u{2013} {NAME}");
    assert_eq!(
        seen,
        json!({ "steps": steps, "marks": [1, 1], "values": true, "lines": [true, true], "heading": heading, "injected": 0, "fits": true })
    );
}
