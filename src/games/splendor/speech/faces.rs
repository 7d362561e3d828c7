//! Telling a card or a noble by what is printed on it.

use anyhow::{Context, Result, bail};

use super::{COLOUR_NAMES, Word, amounts, words};
use crate::games::Outcomes;
use crate::games::splendor::{COLOURS, Card, Gems, Noble, TIERS, letter};

/// As `W2 R1 K4`.
pub fn price(cost: Gems) -> String {
    let parts = (0..COLOURS).filter(|&colour| cost.get(colour) > 0);
    parts
        .map(|colour| format!("{}{}", letter(colour), cost.get(colour)))
        .collect::<Vec<_>>()
        .join(" ")
}

/// As `red, 2 points, W3 K5`.
pub fn face(card: Card) -> String {
    let points = match card.points() {
        0 => String::new(),
        1 => "1 point, ".into(),
        points => format!("{points} points, "),
    };
    format!("{}, {points}{}", COLOUR_NAMES[card.bonus()], price(card.cost()))
}

/// Those whose cost has the `given` parts. One that has no others is the only one.
fn fitting<T: Copy>(
    all: impl Iterator<Item = T>,
    cost: fn(T) -> Gems,
    given: &[(usize, Option<u8>)],
) -> Vec<T> {
    let has = |cost: Gems, &(colour, count): &(usize, Option<u8>)| {
        count.map_or(cost.get(colour) > 0, |count| cost.get(colour) == count)
    };
    let fitting: Vec<T> =
        all.filter(|&one| given.iter().all(|part| has(cost(one), part))).collect();
    let is_whole = |one: &&T| {
        given.iter().map(|(_, count)| u32::from(count.unwrap_or(0))).sum::<u32>()
            == u32::from(cost(**one).total())
    };
    fitting.iter().find(is_whole).map_or(fitting.clone(), |&only| vec![only])
}

fn prices(costs: impl Iterator<Item = Gems>) -> String {
    costs.map(|cost| price(cost).replace(' ', "")).collect::<Vec<_>>().join(", ")
}

/// The card of `tier` that `text` means: its colour, and as much of its cost as tells it from the
/// other `unseen` ones.
pub fn card_in(tier: usize, unseen: Outcomes, text: &str) -> Result<Card> {
    let words = words(text)?;
    let Some((&Word::Colour(bonus @ ..COLOURS), cost)) = words.split_first() else {
        bail!("give the card's colour and then its cost, as in red 3 white, or rw3");
    };
    let given = amounts(cost)?;
    let among = |cards: u128, given| {
        let coloured = Outcomes(cards).iter().map(Card).filter(|card| card.bonus() == bonus);
        fitting(coloured, Card::cost, given)
    };
    let colour = COLOUR_NAMES[bonus];
    let costs = |cards: &[Card]| prices(cards.iter().map(|card| card.cost()));
    let open = unseen.0 & Card::tier_set(tier);
    // The whole cost of a card that is out must not pass for a part of another's.
    match (&among(Card::tier_set(tier), &given)[..], &among(open, &given)[..]) {
        (&[only], _) if open & only.bit() == 0 => {
            bail!("that card ({}) has appeared already", face(only))
        }
        (_, &[only]) => Ok(only),
        (_, several @ [_, ..]) => {
            bail!("give more of the cost; that {colour} card may be {}", costs(several))
        }
        _ if let Some(other) = (0..TIERS)
            .find(|&other| other != tier && among(Card::tier_set(other), &given).len() == 1) =>
        {
            bail!("that card is of tier {}, and this one must be of tier {}", other + 1, tier + 1)
        }
        _ if among(open, &[]).is_empty() => {
            bail!("every {colour} card of tier {} has appeared already", tier + 1)
        }
        _ => bail!(
            "no {colour} card that is left in tier {} costs that; there are {}",
            tier + 1,
            costs(&among(open, &[]))
        ),
    }
}

/// The noble who asks for these colours, and is not among the `taken`.
pub fn noble_among(taken: &[Noble], text: &str) -> Result<Noble> {
    let given = amounts(&words(text)?)?;
    let colours = given.iter().fold(0, |set, &(colour, _)| set | 1 << colour);
    let free = || (0..Noble::COUNT).map(Noble).filter(|noble| !taken.contains(noble));
    let found = fitting(free(), Noble::needs, &given)
        .into_iter()
        .find(|noble| noble.needs().colours() == colours);
    found.with_context(|| {
        format!("give the colours of one of these: {}", prices(free().map(Noble::needs)))
    })
}
