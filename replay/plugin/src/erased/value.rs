//! An input, a place or a tuning of any game.

use std::any::Any;
use std::sync::Arc;

use serde_json::{Result, Value};
use sunstone_engine::Data;

use super::typed;

#[derive(Clone)]
pub struct AnyValue(Arc<dyn ValueType>);

trait ValueType: Any + Send + Sync {
    fn json(&self) -> Result<Value>;
}

impl<T: Data> ValueType for T {
    fn json(&self) -> Result<Value> {
        serde_json::to_value(self)
    }
}

impl AnyValue {
    pub fn new(value: impl Data) -> Self {
        Self(Arc::new(value))
    }

    pub fn get<T: Data>(&self) -> &T {
        typed(&*self.0)
    }

    pub fn json(&self) -> Result<Value> {
        ValueType::json(&*self.0)
    }

    /// Returns the value as one line of text.
    pub fn text(&self) -> String {
        crate::describe::text_of(self.json())
    }
}
