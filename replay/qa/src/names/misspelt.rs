//! The error for a name that does not exist, with the nearest one that does.

use std::fmt;

use crate::differences::cut;

/// No real name is longer than this, so longer input is cut before it is compared.
pub const LONGEST_NAME: usize = 80;
/// More fields than this are not listed.
const MOST_LISTED: usize = 30;

#[derive(Debug)]
pub struct Misspelt {
    name: String,
    nearest: Option<String>,
    /// The valid field names, if there are few enough to list.
    fields: Vec<String>,
}

impl Misspelt {
    pub fn new(name: &str, known: &[String]) -> Self {
        let name = cut(name.to_owned(), LONGEST_NAME);
        let lower = name.to_lowercase();
        // Jaro-Winkler favours a common prefix, and Damerau-Levenshtein tolerates a typo in it.
        let likeness = |other: &String| {
            let other = other.to_lowercase();
            strsim::jaro_winkler(&lower, &other)
                + strsim::normalized_damerau_levenshtein(&lower, &other)
        };
        let scored = known.iter().map(|other| (likeness(other), other));
        let nearest = scored.max_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            nearest: nearest.map(|(_, other)| other.clone()),
            name,
            fields: Vec::new(),
        }
    }

    pub fn listing(mut self, fields: Vec<String>) -> Self {
        if fields.len() <= MOST_LISTED {
            self.fields = fields;
        }
        self
    }
}

impl fmt::Display for Misspelt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "there is no empty name")?,
            name => write!(f, "there is no {name}")?,
        }
        if let Some(nearest) = &self.nearest {
            write!(f, "; the nearest is {nearest}")?;
        }
        if !self.fields.is_empty() {
            write!(f, "; it has {}", self.fields.join(", "))?;
        }
        Ok(())
    }
}

impl std::error::Error for Misspelt {}
