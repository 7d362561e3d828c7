//! Shapes: lists of squares on the top side of the board, such as `a1 b1 c1`.
//!
//! Laid on a position, a shape reads as a number in base 3 with a digit for each square.

/// How many numbers a shape can read as.
pub const fn indices(shape: &str) -> usize {
    3_usize.pow(shape.len().div_ceil(3) as u32)
}

/// What a digit 1 on each square adds to each of `PATTERNS` numbers: those of `shapes` on the top
/// side, and then on each further side, clockwise.
pub const fn place_values<const PATTERNS: usize>(shapes: &[&str]) -> [[u16; PATTERNS]; 64] {
    let mut values = [[0; PATTERNS]; 64];
    let mut pattern = 0;
    while pattern < PATTERNS {
        let names = shapes[pattern % shapes.len()].as_bytes();
        let mut digit = 0;
        while digit * 3 < names.len() {
            let mut column = names[digit * 3] - b'a';
            let mut row = names[digit * 3 + 1] - b'1';
            let mut turns = pattern / shapes.len();
            while turns > 0 {
                // A quarter turn clockwise.
                (column, row) = (7 - row, column);
                turns -= 1;
            }
            values[(row * 8 + column) as usize][pattern] = 3_u16.pow(digit as u32);
            digit += 1;
        }
        pattern += 1;
    }
    values
}
