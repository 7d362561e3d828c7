//! `diagram` and `problems`.

use crate::harness::Sandbox;

#[test]
fn a_diagram_numbers_a_game_and_keeps_names_as_text() {
    let sandbox = Sandbox::new();
    let game = "[Black \"<script>&\"]\n1. f5 d6! {<b>Usual</b>} 2. c3 *\n";
    let whole = sandbox.pipe("diagram -", game).succeeded().stdout;
    // Black's c3 is the third move.
    assert!(whole.contains(r#"<text x="124" y="130" font-size="18" fill="white">3</text>"#));
    assert!(whole.contains("&lt;script&gt;&amp; (Black)"));

    let position = sandbox.pipe("diagram - --after 2", game).succeeded().stdout;
    assert_eq!(position.matches(r#"r="17" fill="black""#).count(), 3);
    assert!(
        position.contains("After 2. d6!: Black to move") && position.contains("&lt;b&gt;Usual")
    );

    sandbox.pipe("diagram - --after 4", game).failed_with("the game has only 3 moves");
    sandbox.pipe("diagram -", &game.repeat(2)).failed_with("choose one with --number");
    assert_eq!(sandbox.pipe("diagram - --number 2", &game.repeat(2)).succeeded().stdout, whole);
}

#[test]
fn a_problem_has_one_move_that_keeps_the_result() {
    let sandbox = Sandbox::new();
    sandbox.run("match --a random --b random --pairs 60 --seed 1 --out games.jsonl").succeeded();
    let find = |flags| {
        sandbox
            .run(&format!("problems games.jsonl --empties 7 --count 8 {flags}"))
            .succeeded()
            .stdout
    };
    let problems = find("--html sheet.html --title '<A & B>'");
    assert_eq!(problems.lines().count(), 8);
    assert_eq!(find("--jobs 3"), problems);
    assert_ne!(find("--seed 2"), problems);

    // `solve` also fails if the file's answers are wrong.
    for solved in sandbox.pipe("solve - --multipv 64 --json", &problems).succeeded().objects() {
        let lines = solved["lines"].as_array().unwrap();
        let [best, second] =
            [0, 1].map(|index| (lines[index]["score"].as_f64().unwrap() as i32).signum());
        assert!(best >= 0 && second < best, "{solved}");
        assert_eq!(solved["position"].as_str().unwrap().matches('-').count(), 7);
    }
    let sheet = sandbox.read("sheet.html");
    assert_eq!([sheet.matches("<figure>").count(), sheet.matches("<li>").count()], [8, 8]);
    assert!(sheet.contains("<h1>&lt;A &amp; B&gt;</h1>"));
    sandbox
        .run("problems f5d6 --empties 7")
        .failed_with("no game has a position with 7 empty squares");
}
