//! Tables of content: an enum with a row of facts for each variant.

/// Declares a `named_enum!` whose variants each have a row. A variant is stored as its position, so
/// a new row goes last.
macro_rules! table {
    ($(#[$doc:meta])* $name:ident: $row:ident { $($variant:ident = $text:literal { $($facts:tt)* },)* }) => {
        named_enum! { $(#[$doc])* $name { $($variant = $text,)* } }

        impl $name {
            pub const ROWS: &[$row] = &[$($row { $($facts)* },)*];

            pub fn row(self) -> &'static $row {
                &Self::ROWS[self as usize]
            }
        }
    };
}

/// The maximum of `$version` and of `$field` in the last row of each table, as a constant.
macro_rules! latest {
    ($version:expr, $field:ident in $($rows:expr),*) => {{
        let mut latest = $version;
        $(let last = $rows[$rows.len() - 1].$field;
        if last > latest {
            latest = last;
        })*
        latest
    }};
}
