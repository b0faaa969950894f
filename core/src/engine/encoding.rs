//! Lets a type be compact in the log and plain to read in JSON and TOML.

/// For a type with `#[serde(remote = "Self")]`: the log gets the derived encoding, and people get
/// its `Display` text, which also makes it fit to be a key in JSON.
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

/// Declares an enum with one variant for each system's own events. The log keeps the system, and
/// people see only the event within it.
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

/// Declares a plain enum with the list of its variants and the name that people know each by.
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
