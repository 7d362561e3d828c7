// Generated from the types in src/service/ by `INSTA_UPDATE=always cargo test typescript`.

export type Requests = {
  search: { request: SearchRequest; progress: SearchProgress; result: SearchResult };
  review: { request: ReviewRequest; progress: ReviewProgress; result: ReviewResult };
  explore: { request: ExploreRequest; progress: never; result: PositionReport };
  book: { request: BookRequest; progress: never; result: BookReport };
  analyze: { request: AnalyzeRequest; progress: AnalysisProgress; result: OutcomeJson };
  referee: { request: RefereeRequest; progress: never; result: Ruling };
  problem: { request: ProblemRequest; progress: never; result: Problem };
  grade: { request: GradeRequest; progress: never; result: Grade };
  difficulty: { request: DifficultyRequest; progress: Difficulties; result: Difficulties };
  answer_drill: { request: AnswerDrillRequest; progress: never; result: DrillVerdict };
  check_repertoire: { request: Named; progress: RepertoireCheck; result: RepertoireCheck };
  weaknesses: { request: WeaknessesRequest; progress: WeaknessesProgress; result: WeaknessesReport };
  hello: { request: HelloRequest; progress: never; result: Hello };
  ping: { request: PingRequest; progress: never; result: Pong };
  describe: { request: DescribeRequest; progress: never; result: Description };
  new_game: { request: NewGameRequest; progress: never; result: NewStudy };
  paste: { request: PasteRequest; progress: never; result: Imported };
  open_files: { request: OpenFilesRequest; progress: never; result: Imported };
  export: { request: ExportRequest; progress: never; result: Exported };
  backup: { request: BackupRequest; progress: never; result: Exported };
  open_link: { request: LinkRequest; progress: never; result: NewStudy };
  list_studies: { request: ListStudiesRequest; progress: never; result: StudyList };
  open_study: { request: Named; progress: never; result: OpenedStudy };
  save_study: { request: SaveRequest; progress: never; result: SavedStudy };
  rename_study: { request: RenameRequest; progress: never; result: Named };
  delete_study: { request: Named; progress: never; result: Named };
  restore_study: { request: Named; progress: never; result: Named };
  list_games: { request: ListGamesRequest; progress: never; result: GameList };
  open_game: { request: OpenGameRequest; progress: never; result: NewStudy };
  join_archive: { request: Named; progress: never; result: NewStudy };
  openings: { request: PositionChoice; progress: never; result: Openings };
  close_archive: { request: Named; progress: never; result: Named };
  reopen_archive: { request: Named; progress: never; result: Named };
  today: { request: TodayRequest; progress: never; result: Today };
  next_drill: { request: NextDrillRequest; progress: never; result: NextDrill };
  add_mistakes: { request: AddMistakesRequest; progress: never; result: AddedMistakes };
  remove_mistake: { request: RemovedMistake; progress: never; result: RemovedMistake };
  repertoire_from_games: { request: FromGamesRequest; progress: never; result: NewStudy };
  departure: { request: DepartureRequest; progress: never; result: DepartureReport };
};

export type AddMistakesRequest = {
/**
 * For each mistake, the game up to it.
 */
positions: Array<string>, origin: string, };

export type AddedMistakes = {
/**
 * How many of the positions were not among the drills already.
 */
added: number, };

export type AnalysisProgress = {
/**
 * About how long it takes to prove the value of every move, at the speed of this search.
 */
solve_seconds: number | null,
/**
 * The best move, or `none` in a finished game.
 */
move: string,
/**
 * The nodes of the whole search, or in an iteration those of that iteration alone.
 */
nodes: number,
/**
 * In an iteration, the nodes of the search so far.
 */
total?: number, seconds: number, depth: number,
/**
 * In percent, when `depth` reaches the end of the game.
 */
confidence: number | null,
/**
 * The nodes of each thread, if there were several.
 */
thread_nodes?: Array<number>,
/**
 * The best moves in order, if more than one was asked for.
 */
lines?: Array<LineJson>, pv: Array<string>,
/**
 * The margin in discs, which is whole when it is proved. PUCT gives none.
 */
score: number | null,
/**
 * Whether this is the result under perfect play.
 */
exact: boolean,
/**
 * Present where `score` is only a bound on the margin.
 */
bound?: Bound,
/**
 * The result, when it is proved.
 */
result?: GameResult,
/**
 * The result according to a selective search to the end of the game.
 */
likely?: GameResult,
/**
 * PUCT's estimate, from 0 to 1, with a draw as half a win.
 */
win_chance?: number, causes?: Causes, rates?: Rates, };

export type AnalyzeRequest = { position: string,
/**
 * Searches for up to ten minutes, whatever the limits of the options.
 */
deeper: boolean, };

export type AnswerDrillRequest = { position: string,
/**
 * It is null if the user asks to be shown the move.
 */
move: string | null,
/**
 * The outcomes of the earlier tries at this question.
 */
earlier: Array<DrillOutcome>, now: Moment, };

export type BackupRequest = Record<symbol, never>;

/**
 * A move that has a value in the book.
 */
export type BookMoveReport = { move: string,
/**
 * In discs.
 */
value: number,
/**
 * The depth of the search that gave this value.
 */
depth: number,
/**
 * How many learned games went on with this move.
 */
games: number,
/**
 * The book's best play, from this move on.
 */
pv: Array<string>,
/**
 * How many of the opponent's replies are within two discs of their best.
 */
good_replies?: number,
/**
 * How many positions the mover must learn to be ready for all good replies, up to a given move.
 */
to_learn?: number,
/**
 * Whether the count stopped at its limit, so that there are at least `to_learn`.
 */
to_learn_capped?: boolean, };

/**
 * The object of `reluca book show --json`.
 */
export type BookReport = { position: string, opening: string | null,
/**
 * The best is first.
 */
moves: Array<BookMoveReport>, };

export type BookRequest = { position: string, level?: number, depth?: number, endgame?: number, nodes?: number, sims?: number, movetime?: number, };

/**
 * The side on which a number limits the true value.
 */
export type Bound = "lower" | "upper";

/**
 * The nodes of each cause.
 */
export type Causes = { principal: number, scout: number, research: number, aspiration: number, solver: number, ordering: number, probcut: number, };

/**
 * The milliseconds that each side has left.
 */
export type Clocks = { black: number, white: number, };

export type DepartureReport = {
/**
 * It is null if the user has no repertoire for this game, or the game has not left it.
 */
text: string | null,
/**
 * The moves before the one that left the repertoire.
 */
line: string, };

export type DepartureRequest = {
/**
 * The whole game.
 */
position: string,
/**
 * The user's.
 */
color: Side, };

export type DescribeRequest = { position: string, };

export type Description = {
/**
 * That of the latest position of the line that has a name.
 */
opening: string | null,
/**
 * Present if neither side can move.
 */
ending: Ending | null, };

export type Difficulties = {
/**
 * In the order of the request.
 */
moves: Array<[string, Difficulty]>, };

/**
 * How hard a move is to face, and to prepare. What was not asked for is left out.
 */
export type Difficulty = {
/**
 * How many of the opponent's replies are within two discs of their best.
 */
good_replies?: number,
/**
 * How many positions the mover must learn to be ready for all good replies, up to a given move.
 */
to_learn?: number,
/**
 * Whether the count stopped at its limit, so that there are at least `to_learn`.
 */
to_learn_capped?: boolean, };

export type DifficultyRequest = { position: string, moves: Array<string>,
/**
 * The positions to learn are counted up to the move of this number.
 */
last_move: number | null, };

/**
 * What there is to do today.
 */
export type DrillCounts = {
/**
 * The positions that have been asked before, and are due.
 */
due: number,
/**
 * The new positions for today.
 */
new: number,
/**
 * The new positions beyond today's share.
 */
waiting: number,
/**
 * The positions that are due on a later day.
 */
later: number,
/**
 * The days until the first of those.
 */
next_in_days: number | null,
/**
 * How many of all these are mistakes.
 */
mistakes: number, };

export type DrillOutcome = "right" | "other" | "wrong";

export type DrillVerdict = { outcome: DrillOutcome,
/**
 * What the move was, and what follows from it, in a sentence or two.
 */
text: string,
/**
 * The move to play. It is given once the user has gone wrong.
 */
solution: string | null, };

export type Ending = {
/**
 * Null for a draw.
 */
winner: Side | null,
/**
 * Black's margin, if it is known. Empty squares count for the winner.
 */
margin: number | null,
/**
 * `resignation`, `time` or `forfeit`, if the discs did not decide.
 */
cause: string | null,
/**
 * Such as `Black wins 64-0`.
 */
text: string, };

export type ExploreRequest = { position: string, level?: number, depth?: number, endgame?: number, nodes?: number, sims?: number, movetime?: number,
/**
 * Words of the name. Without any, all games count.
 */
player?: string,
/**
 * That player's colour.
 */
color?: Side | null, };

export type ExportRequest = { study: Study,
/**
 * For the formats that hold one line, or its last position.
 */
line: string, format: "pgn" | "sgf" | "ggf" | "transcript" | "obf", };

export type Exported = { text: string,
/**
 * It follows the word "Saved" or "Copied".
 */
note: string, };

export type FileState = "same" | "changed" | "missing";

export type FromGamesRequest = {
/**
 * The user's name in games from elsewhere. It may be empty.
 */
player: string, color: Side, };

export type GameList = { archives: Array<ListedArchive>, total: number, games: Array<ListedGame>, };

/**
 * How a game ends for the side to move.
 */
export type GameResult = "loss" | "draw" | "win";

/**
 * A reply that is good or often played, and to which the user has no answer.
 */
export type Gap = {
/**
 * The moves before it.
 */
line: string, move: string,
/**
 * Whether it is within two discs of the best.
 */
is_good: boolean,
/**
 * How many games of the archive played it.
 */
games: number, };

export type Grade = { right: boolean,
/**
 * What the move is worth, in a sentence.
 */
text: string,
/**
 * The best play from the move on.
 */
refutation: LineJson, best: LineJson,
/**
 * The opponent's moves up to the user's next turn.
 */
replies: Array<string>,
/**
 * What to do after them, or how the problem has ended.
 */
next: string, is_finished: boolean, };

export type GradeRequest = { position: string, move: string, };

export type Hello = {
/**
 * The weakest is first.
 */
skills: Array<string>, max_file_bytes: number,
/**
 * Where the studies are kept.
 */
folder: string,
/**
 * The study that a new tab opens.
 */
study: string | null,
/**
 * Whether a new tab begins at the list of games.
 */
shows_games: boolean, warnings: Array<string>, };

export type HelloRequest = Record<symbol, never>;

export type Imported = { studies: Array<ImportedStudy>,
/**
 * How many archives were opened.
 */
archives: number, notes: Array<string>,
/**
 * One for each file that could not be read, or not in full.
 */
problems: Array<string>, };

export type ImportedStudy = {
/**
 * Empty if it came from no file.
 */
name: string, study: Study, };

/**
 * A move's score, and the play that is expected from that move on.
 */
export type LineJson = { pv: Array<string>,
/**
 * The margin in discs, which is whole when it is proved. PUCT gives none.
 */
score: number | null,
/**
 * Whether this is the result under perfect play.
 */
exact: boolean,
/**
 * Present where `score` is only a bound on the margin.
 */
bound?: Bound,
/**
 * The result, when it is proved.
 */
result?: GameResult,
/**
 * The result according to a selective search to the end of the game.
 */
likely?: GameResult,
/**
 * PUCT's estimate, from 0 to 1, with a draw as half a win.
 */
win_chance?: number, };

/**
 * The fields of the fragment. Each is empty if the link does not have it.
 */
export type LinkRequest = {
/**
 * How many moves there should be. It shows whether the link was cut short.
 */
count: string, black: string, white: string,
/**
 * 64 cells and the mover.
 */
start: string, moves: string, };

export type ListGamesRequest = {
/**
 * Words that a game's names, event, date or openings must have, or its number.
 */
search: string,
/**
 * A position that it must pass through.
 */
through: PositionChoice | null, skip: number, };

export type ListStudiesRequest = {
/**
 * Words that a study's name, tags, openings or comments must have.
 */
search: string, deleted: boolean, skip: number, };

export type ListedArchive = { name: string, games: number, };

export type ListedGame = { archive: string,
/**
 * Its number in that archive.
 */
game: number, black: string, white: string, event: string, date: string,
/**
 * Such as `B+12`, or empty.
 */
result: string, };

export type ListedStudy = { name: string,
/**
 * In milliseconds since 1970.
 */
modified: number,
/**
 * What it holds, or why it cannot be read.
 */
summary: string, is_readable: boolean, };

/**
 * A judgement of a move. It displays as its symbol.
 */
export type Mark = "!" | "?" | "!!" | "??" | "!?" | "?!";

/**
 * The time, as the user's device has it.
 */
export type Moment = {
/**
 * Days since 1970, counted in the user's time zone.
 */
day: number,
/**
 * Milliseconds since 1970.
 */
milliseconds: number, };

/**
 * The verdict on one move. Values are in discs, for its player.
 */
export type MoveReport = {
/**
 * Counts discs played, from 1.
 */
number: number, player: "black" | "white", move: string, value: number, best: string, loss: number,
/**
 * Whether `value` is exact.
 */
exact: boolean,
/**
 * Whether `loss` is exact too.
 */
proved: boolean,
/**
 * Where the player stood before the move and after it, if those differ.
 */
change: [Standing, Standing] | null,
/**
 * The best play, from `best` on.
 */
pv: Array<string>,
/**
 * The best play after the move.
 */
refutation: Array<string>, };

/**
 * A request about one stored file, or the name that the file has afterwards.
 */
export type Named = { name: string, };

export type NewGameRequest = {
/**
 * The user's. Without one, it is drawn.
 */
color: Side | null, skill: string,
/**
 * Words of the name of a player whose openings the engine is to play. It may be empty.
 */
partner: string,
/**
 * For each side, or 0 for no clocks.
 */
minutes: number,
/**
 * Where the game begins; by default at the start.
 */
position: string | null,
/**
 * Begins with a balanced random opening.
 */
balanced: boolean,
/**
 * The local date and time, as in `2026-01-31 18:05:00`.
 */
now: string, };

/**
 * A study that has no file yet.
 */
export type NewStudy = { study: Study, };

export type NextDrill = {
/**
 * The game up to the question. It is null if all is done for today.
 */
study: Study | null,
/**
 * The study that a mistake was found in. It is null for a position of a repertoire.
 */
origin: string | null, counts: DrillCounts, };

export type NextDrillRequest = { day: number,
/**
 * The game of the last drill, with the user's move.
 */
after: string | null,
/**
 * Whether to go past the day's share of new positions.
 */
more: boolean, };

export type OpenFilesRequest = { files: Array<SentFile>, };

export type OpenGameRequest = { archive: string, game: number, };

export type OpenedStudy = { name: string, study: Study,
/**
 * Null if the file must not be replaced, since we could not read all of it.
 */
file: StudyFile | null, warning: string | null, };

export type OpeningMove = { move: string,
/**
 * The book's value, in discs.
 */
book: number | null,
/**
 * The opening that it begins, or the move that it mirrors.
 */
opening: string | null, games: number, wins: number, draws: number, losses: number,
/**
 * The points per game with a result, from 0 to 1.
 */
score: number | null, };

export type Openings = { has_archives: boolean,
/**
 * How many games came to the position.
 */
games: number,
/**
 * Those that were played, the most played first, and then the book's others.
 */
moves: Array<OpeningMove>, };

/**
 * The object of `reluca solve --json`.
 */
export type OutcomeJson = {
/**
 * The best move, or `none` in a finished game.
 */
move: string,
/**
 * The nodes of the whole search, or in an iteration those of that iteration alone.
 */
nodes: number,
/**
 * In an iteration, the nodes of the search so far.
 */
total?: number, seconds: number, depth: number,
/**
 * In percent, when `depth` reaches the end of the game.
 */
confidence: number | null,
/**
 * The nodes of each thread, if there were several.
 */
thread_nodes?: Array<number>,
/**
 * The best moves in order, if more than one was asked for.
 */
lines?: Array<LineJson>, pv: Array<string>,
/**
 * The margin in discs, which is whole when it is proved. PUCT gives none.
 */
score: number | null,
/**
 * Whether this is the result under perfect play.
 */
exact: boolean,
/**
 * Present where `score` is only a bound on the margin.
 */
bound?: Bound,
/**
 * The result, when it is proved.
 */
result?: GameResult,
/**
 * The result according to a selective search to the end of the game.
 */
likely?: GameResult,
/**
 * PUCT's estimate, from 0 to 1, with a draw as half a win.
 */
win_chance?: number, causes?: Causes, rates?: Rates, };

export type PasteRequest = { text: string, };

export type PingRequest = { file: StudyFile | null, };

/**
 * The terms of a game against the engine.
 */
export type Play = {
/**
 * The user's.
 */
color: Side, skill: string,
/**
 * The player of the open archives whose openings the engine plays.
 */
partner?: string,
/**
 * The moves that were there before the game began.
 */
from: string, clocks: Clocks | null, };

/**
 * A move that was played in the archive. It has a value only if that was asked for.
 */
export type PlayedMove = { move: string,
/**
 * In discs.
 */
value?: number, exact?: boolean, depth?: number,
/**
 * Whether the value is the book's.
 */
book?: boolean,
/**
 * The name of the opening that the move begins.
 */
opening: string | null, games: number, wins: number, draws: number, losses: number,
/**
 * The points per game with a result, from 0 to 1.
 */
score: number | null,
/**
 * How many of the opponent's replies are within two discs of their best.
 */
good_replies?: number,
/**
 * How many positions the mover must learn to be ready for all good replies, up to a given move.
 */
to_learn?: number,
/**
 * Whether the count stopped at its limit, so that there are at least `to_learn`.
 */
to_learn_capped?: boolean, };

/**
 * How one player did in a reviewed game.
 */
export type PlayerReport = { name: string,
/**
 * The discs lost by all of the player's moves.
 */
loss: number,
/**
 * The `number` of each of the worst moves, worst first.
 */
worst: Array<number>, };

export type Pong = {
/**
 * Compared with the version in the request.
 */
study: FileState, };

/**
 * A position, and whose games in it count.
 */
export type PositionChoice = { position: string,
/**
 * Words of the name. Without any, all games count.
 */
player?: string,
/**
 * That player's colour.
 */
color?: Side | null, };

/**
 * The object of `reluca explore --json`. Results and values are for the side to move.
 */
export type PositionReport = { position: string, opening: string | null,
/**
 * The most played is first.
 */
moves: Array<PlayedMove>, games: number, wins: number, draws: number, losses: number,
/**
 * The points per game with a result, from 0 to 1.
 */
score: number | null, };

export type Problem = {
/**
 * The game up to the problem.
 */
study: Study, task: string,
/**
 * What was played there, if that was a mistake of the user's.
 */
origin: string, };

export type ProblemRequest = { source: ProblemSource,
/**
 * The positions that the user has had already, latest first.
 */
seen: Array<string>, };

export type ProblemSource = { "from": "selfplay", empties: number, } | { "from": "games", empties: number, } | { "from": "mistakes", player: string, } | { "from": "position", position: string, };

export type RateJson = { rate: number | null, hits: number, tries: number, };

/**
 * How often each short cut worked.
 */
export type Rates = { table: RateJson, first_move: RateJson, probcut: RateJson, };

export type RefereeRequest = {
/**
 * The game so far.
 */
position: string, play: Play,
/**
 * Whether the user resigns.
 */
resigns: boolean, };

export type RemovedMistake = { position: string, };

export type RenameRequest = { name: string, to: string, };

/**
 * A position in which the player went wrong, in the orientation of the first such game.
 */
export type RepeatedMistake = {
/**
 * The moves that led to it in that game.
 */
position: string,
/**
 * The number of the move.
 */
number: number,
/**
 * The wrong moves, each once.
 */
played: Array<string>, best: string, times: number,
/**
 * The discs lost here in all games.
 */
loss: number, };

export type RepertoireCheck = {
/**
 * The costliest is first.
 */
slips: Array<Slip>, slip_count: number,
/**
 * The most played is first, and of equals the earliest.
 */
gaps: Array<Gap>, gap_count: number,
/**
 * The share of the study that has been checked, from 0 to 1.
 */
done: number, };

export type ReviewProgress = {
/**
 * The share of the work so far, from 0 to 1.
 */
done: number,
/**
 * The game's number in its files.
 */
game: number, event: string, date: string, black: PlayerReport, white: PlayerReport,
/**
 * Black's margin.
 */
result: number | null, winner: "black" | "white" | null,
/**
 * Why the game ended early.
 */
cause: string | null,
/**
 * How the game was searched, in words.
 */
limits: string, opening: string | null,
/**
 * The moves, after the start if that is not the usual one.
 */
transcript: string,
/**
 * The `number` of the last move that gave away a win or a draw.
 */
turning_point: number | null, moves: Array<MoveReport>, };

export type ReviewRequest = { position: string,
/**
 * Asks for a quick review at once, and then for each better one.
 */
progress?: boolean, level?: number, depth?: number, endgame?: number, nodes?: number, sims?: number, movetime?: number, };

export type ReviewResult = {
/**
 * The game's number in its files.
 */
game: number, event: string, date: string, black: PlayerReport, white: PlayerReport,
/**
 * Black's margin.
 */
result: number | null, winner: "black" | "white" | null,
/**
 * Why the game ended early.
 */
cause: string | null,
/**
 * How the game was searched, in words.
 */
limits: string, opening: string | null,
/**
 * The moves, after the start if that is not the usual one.
 */
transcript: string,
/**
 * The `number` of the last move that gave away a win or a draw.
 */
turning_point: number | null, moves: Array<MoveReport>, };

export type Ruling = {
/**
 * The engine's, if it was to move.
 */
move: string | null, clocks: Clocks | null,
/**
 * Present if the game has ended, be it before that move or by it.
 */
ending: Ending | null, };

export type SaveRequest = { study: Study,
/**
 * The version that this one replaces. Null for a new study.
 */
file: StudyFile | null,
/**
 * For a new study. If it is empty, the players or the date give one.
 */
name: string, };

export type SavedStudy = { file: StudyFile, warning: string | null, };

export type SearchProgress = {
/**
 * As in the `info` line: hundredths of a disc, or PUCT's thousandths.
 */
value: number,
/**
 * The best move, or `none` in a finished game.
 */
move: string,
/**
 * The nodes of the whole search, or in an iteration those of that iteration alone.
 */
nodes: number,
/**
 * In an iteration, the nodes of the search so far.
 */
total?: number, seconds: number, depth: number,
/**
 * In percent, when `depth` reaches the end of the game.
 */
confidence: number | null,
/**
 * The nodes of each thread, if there were several.
 */
thread_nodes?: Array<number>,
/**
 * The best moves in order, if more than one was asked for.
 */
lines?: Array<LineJson>, pv: Array<string>,
/**
 * The margin in discs, which is whole when it is proved. PUCT gives none.
 */
score: number | null,
/**
 * Whether this is the result under perfect play.
 */
exact: boolean,
/**
 * Present where `score` is only a bound on the margin.
 */
bound?: Bound,
/**
 * The result, when it is proved.
 */
result?: GameResult,
/**
 * The result according to a selective search to the end of the game.
 */
likely?: GameResult,
/**
 * PUCT's estimate, from 0 to 1, with a draw as half a win.
 */
win_chance?: number, causes?: Causes, rates?: Rates, };

export type SearchRequest = { position: string,
/**
 * How many of the best moves get a value.
 */
multipv?: number,
/**
 * Proves only who wins.
 */
wld?: boolean,
/**
 * The moves to choose among.
 */
only?: Array<string>,
/**
 * Asks for an event at each finished depth.
 */
progress?: boolean, level?: number, depth?: number, endgame?: number, nodes?: number, sims?: number, movetime?: number, };

export type SearchResult = {
/**
 * The position that was searched: a board with its mover, or Splendor's `fen`.
 */
position: string,
/**
 * The best move, or `none` in a finished game.
 */
move: string,
/**
 * The nodes of the whole search, or in an iteration those of that iteration alone.
 */
nodes: number,
/**
 * In an iteration, the nodes of the search so far.
 */
total?: number, seconds: number, depth: number,
/**
 * In percent, when `depth` reaches the end of the game.
 */
confidence: number | null,
/**
 * The nodes of each thread, if there were several.
 */
thread_nodes?: Array<number>,
/**
 * The best moves in order, if more than one was asked for.
 */
lines?: Array<LineJson>, pv: Array<string>,
/**
 * The margin in discs, which is whole when it is proved. PUCT gives none.
 */
score: number | null,
/**
 * Whether this is the result under perfect play.
 */
exact: boolean,
/**
 * Present where `score` is only a bound on the margin.
 */
bound?: Bound,
/**
 * The result, when it is proved.
 */
result?: GameResult,
/**
 * The result according to a selective search to the end of the game.
 */
likely?: GameResult,
/**
 * PUCT's estimate, from 0 to 1, with a draw as half a win.
 */
win_chance?: number, causes?: Causes, rates?: Rates, };

export type SentFile = { name: string, base64: string, };

/**
 * A colour, as requests and answers spell it.
 */
export type Side = "black" | "white";

/**
 * A move of the user's that gives away discs.
 */
export type Slip = {
/**
 * The moves before it.
 */
line: string, move: string, best: string,
/**
 * In discs.
 */
loss: number, };

/**
 * Whether a player is losing, drawing or winning.
 */
export type Standing = "loss" | "draw" | "win";

export type StoredMove = { number: number, player: Side, move: string, value: number, best: string, loss: number, exact: boolean, proved: boolean, change: [string, string] | null, pv: Array<string>, refutation: Array<string>, };

export type StoredPlayer = { loss: number, worst: Array<number>, };

/**
 * The part of a `review` result that the board shows. It is a stored format, unlike that result.
 */
export type StoredReview = { line: string, limits: string, turning_point: number | null, black: StoredPlayer, white: StoredPlayer, moves: Array<StoredMove>, };

/**
 * A line is the moves from the start without passes, such as `f5d6`.
 */
export type Study = {
/**
 * 64 cells and the mover.
 */
start: string,
/**
 * By line. The empty line is the start.
 */
nodes: { [key in string]: StudyNode },
/**
 * Black's name and White's.
 */
players: [string, string],
/**
 * PGN's tags, other than the names and the result.
 */
tags: Array<Tag>,
/**
 * The line that the players played, if this is a game. All else is analysis.
 */
played: string | null,
/**
 * How that line ended.
 */
ending: Ending | null,
/**
 * The terms, if it is a game against the engine.
 */
play: Play | null, reviews: Array<StoredReview>,
/**
 * When it was begun on the board, in local time. It keeps studies with the same moves apart.
 */
created: string | null, };

/**
 * One version of a study's file.
 */
export type StudyFile = { name: string,
/**
 * It changes with the content.
 */
revision: string, };

export type StudyList = { deleted: boolean, total: number,
/**
 * The latest is first.
 */
studies: Array<ListedStudy>, };

export type StudyNode = {
/**
 * The moves that follow. The first continues the line, and the others begin variations.
 */
moves: Array<string>, comment: string, comment_before: string, mark: Mark | null,
/**
 * What an annotated file says that the engine thought of the move.
 */
review: string,
/**
 * Whatever else the file had here.
 */
properties: Array<Tag>, };

/**
 * A name and its value, such as `Round` and `3`.
 */
export type Tag = {
/**
 * Letters, digits and underscores, beginning with a letter.
 */
name: string,
/**
 * Any text.
 */
value: string, };

export type Today = { counts: DrillCounts,
/**
 * The name and the colour of each study that is a repertoire.
 */
repertoires: Array<[string, Side]>, };

export type TodayRequest = {
/**
 * Days since 1970, counted in the user's time zone.
 */
day: number, };

/**
 * The discs lost in each phase, from the earliest game to the latest.
 */
export type Trend = {
/**
 * Each point is the mean of its game and those before it, this many at most.
 */
window: number, points: Array<TrendPoint>, };

export type TrendPoint = { date: string,
/**
 * In the opening, the midgame and the endgame. It is null if none of the games came so far.
 */
losses: [number | null, number | null, number | null], };

export type WeaknessesProgress = {
/**
 * The share of the games that has been reviewed, from 0 to 1.
 */
done: number, };

export type WeaknessesReport = {
/**
 * The level of the reviews.
 */
level: number, trend: Trend, repeated: Array<RepeatedMistake>, };

export type WeaknessesRequest = {
/**
 * The user's name in games from elsewhere. It may be empty.
 */
player: string, };
