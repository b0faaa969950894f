//! Upcasting: converting values that an older build stored to the current types.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Misfit;

/// Which of a [`Game`](crate::Game)'s types a stored value is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the trait's type of that name")]
pub enum Part {
    Tuning,
    Input,
    Refusal,
    Timer,
    Event,
    Live,
    Flags,
    Place,
    Mask,
}

/// One value of an older schema, which [`Game::upcast`](crate::Game::upcast) brings to the next.
#[derive(Debug)]
pub struct Stored {
    part: Part,
    schema: u32,
    bytes: Vec<u8>,
}

impl Stored {
    /// Upcasts the bytes of a value from `schema` to `G::SCHEMA`.
    #[doc(hidden)]
    pub fn upcast<G: crate::Game>(
        part: Part,
        schema: u32,
        bytes: &[u8],
    ) -> Result<Vec<u8>, Misfit> {
        let bytes = bytes.to_vec();
        let mut value = Self {
            part,
            schema,
            bytes,
        };
        while value.schema < G::SCHEMA {
            G::upcast(&mut value)?;
            value.schema += 1;
        }
        Ok(value.bytes)
    }

    /// Which of the game's types the value is.
    pub fn part(&self) -> Part {
        self.part
    }

    /// The schema that it is in.
    pub fn schema(&self) -> u32 {
        self.schema
    }

    /// Reads it as its old type, and puts a value of the next schema's type in its place.
    ///
    /// # Errors
    /// If it is not an `Old`.
    pub fn convert<Old: DeserializeOwned, New: Serialize>(
        &mut self,
        change: impl FnOnce(Old) -> New,
    ) -> Result<(), Misfit> {
        let (part, schema) = (self.part, self.schema);
        let misfit = || Misfit::new(format!("the value is no {part:?} of schema {schema}"));
        let Ok((old, [])) = postcard::take_from_bytes(&self.bytes) else {
            return Err(misfit());
        };
        self.bytes = postcard::to_stdvec(&change(old)).map_err(|_| misfit())?;
        Ok(())
    }

    /// For a struct that has only gained fields at its end: appends their values, given as a tuple
    /// if there are several. The old type need not be kept.
    ///
    /// # Errors
    /// If they cannot be stored.
    pub fn append(&mut self, fields: &impl Serialize) -> Result<(), Misfit> {
        let bytes = postcard::to_stdvec(fields).map_err(|error| Misfit::new(error.to_string()))?;
        self.bytes.extend(bytes);
        Ok(())
    }
}
