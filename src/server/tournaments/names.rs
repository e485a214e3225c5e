//! What a player is called: the name that they ask for, the one that they had last week, or an animal.

use super::player::Number;
use super::state::Status;
use super::{Names, Refusal, Tournament};
use crate::server::clock::Timestamp;
use crate::server::input::{Likeness, Name};
use crate::server::language::Language;

/// All that a joining player's name is chosen from.
#[derive(Clone, Debug, Default)]
pub struct NameChoices {
    pub typed: Option<Name>,
    /// The visitor's own, in the last tournament of the series that they played in.
    pub earlier: Option<Name>,
    pub account: Option<Name>,
    /// Everyone's, in the series' other tournaments.
    pub in_series: Vec<Name>,
}

impl NameChoices {
    /// As it was spelt in the series.
    fn known(&self, name: &Name) -> Option<&Name> {
        let likeness = Likeness::of(name);
        self.in_series.iter().find(|known| likeness.resembles(&Likeness::of(known)))
    }
}

impl Tournament {
    pub fn generates_names(&self) -> bool {
        self.settings.names == Names::Generated
    }

    pub(super) fn choose_name(&mut self, number: Number, choices: &NameChoices) -> Result<(), Refusal> {
        let NameChoices { typed, earlier, account, .. } = choices;
        if self.generates_names() {
            let wanted = typed.as_ref().and_then(|typed| choices.known(typed)).or(earlier.as_ref());
            let name = wanted.filter(|name| self.is_free_for(number, name)).cloned();
            self.player_mut(number).name = name.unwrap_or_else(|| self.new_animal(number, choices));
            return Ok(());
        }
        let name = typed.as_ref().or(earlier.as_ref()).or(account.as_ref()).ok_or(Refusal::NAME_NEEDED)?;
        // A name that has stood in the series may be one that the organiser has allowed.
        let is_withheld = name.is_rude() && choices.known(name).is_none();
        if is_withheld {
            self.player_mut(number).name = self.new_animal(number, choices);
        } else {
            self.set_name(number, name.clone())?;
        }
        self.player_mut(number).name_withheld = is_withheld;
        Ok(())
    }

    /// Whether a player who joins again may take another name.
    pub(super) fn may_change_name(&self, number: Number) -> bool {
        self.status == Status::Waiting && !self.generates_names() && !self.players[number].renamed
    }

    /// The organiser may choose any name that nobody else has.
    pub(super) fn rename(&mut self, number: Number, name: &str) -> Result<(), Refusal> {
        let name = Name::parse(name).map_err(Refusal::BadName)?;
        if self.listed_players().any(|(other, player)| other != number && player.name == name) {
            return Err(Refusal::NameTaken);
        }
        let player = self.player_mut(number);
        player.name = name;
        player.renamed = true;
        player.name_withheld = false;
        Ok(())
    }

    /// Refuses a name that looks like another player's or the organiser's.
    pub(super) fn set_name(&mut self, number: Number, name: Name) -> Result<(), Refusal> {
        if self.players[number].name != name && !self.is_free_for(number, &name) {
            return Err(Refusal::NameTaken);
        }
        self.player_mut(number).name = name;
        Ok(())
    }

    fn is_free_for(&self, number: Number, name: &Name) -> bool {
        let likeness = Likeness::of(name);
        let resembles = |other: &Name| likeness.resembles(&Likeness::of(other));
        let mimics_organiser =
            resembles(&self.organiser_name) && !self.is_organiser(&self.players[number].identity);
        let mut others = self.listed_players().filter(|&(other, _)| other != number);
        !mimics_organiser && !others.any(|(_, other)| resembles(&other.name))
    }

    /// One that nobody in the series has had.
    fn new_animal(&self, number: Number, choices: &NameChoices) -> Name {
        let is_new = |name: &Name| !choices.in_series.contains(name) && self.is_free_for(number, name);
        generate_name(Language::negotiate(self.settings.language), self.created_at, number, is_new)
    }
}

/// An animal for the player with this number, with a numeral once each has been used. The words are the catalogue's,
/// chosen so that none is a taunt. Where the list starts depends on `seed`, so that the first to join varies.
fn generate_name(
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
