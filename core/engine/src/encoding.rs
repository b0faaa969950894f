//! Lets a type be compact in the log and plain to read in JSON and TOML.

/// Implements serde for a type with `#[serde(remote = "Self")]`. The log gets the derived encoding,
/// and JSON and TOML get its `Display` text, so it can be a key in JSON.
#[doc(hidden)]
#[macro_export]
macro_rules! named_when_readable {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    Self::serialize(self, serializer)
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                if from.is_human_readable() {
                    String::deserialize(from)?
                        .parse()
                        .map_err(serde::de::Error::custom)
                } else {
                    Self::deserialize(from)
                }
            }
        }
    };
}

/// Declares an enum with one variant for each system's own events. The log stores the system's
/// variant, and JSON shows only the event within it.
#[doc(hidden)]
#[macro_export]
macro_rules! events_by_system {
    ($(#[$doc:meta])* $name:ident { $($system:ident($inner:ty),)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(remote = "Self")]
        pub enum $name {
            $($system($inner),)*
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if !serializer.is_human_readable() {
                    return Self::serialize(self, serializer);
                }
                match self {
                    $(Self::$system(event) => event.serialize(serializer),)*
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Self::deserialize(from)
            }
        }

        $(impl From<$inner> for $name {
            fn from(event: $inner) -> Self {
                Self::$system(event)
            }
        })*
    };
}

/// Declares a fieldless enum with `ALL`, the list of its variants, and a display name for each.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
