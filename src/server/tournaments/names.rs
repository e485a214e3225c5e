//! The names that the site hands out. The words are the catalogue's, chosen so that none is a taunt.

use super::player::Number;
use crate::server::clock::Timestamp;
use crate::server::input::Name;
use crate::server::language::Language;

/// An animal for the player with this number, with a numeral once each has been used. Where the list
/// starts depends on `seed`, so that whoever joins first is not the same animal every time.
pub fn generate_name(
    language: &Language,
    seed: Timestamp,
    number: Number,
    is_free: impl Fn(&Name) -> bool,
) -> Name {
    let list = language.catalogue().text("names.animals", &[]);
    let mut animals: Vec<_> = list.split([',', '،']).map(str::trim).collect();
    let count = animals.len();
    animals.rotate_left(seed.0.unsigned_abs() as usize % count);
    let name = |place: usize| match (animals[place % count], place / count) {
        (animal, 0) => Name::from(animal.to_owned()),
        (animal, lap) => Name::from(format!("{animal} {}", lap + 1)),
    };
    (number..).map(name).find(is_free).expect("the numerals never run out")
}
