//! The guard on both games' stored types.

#[path = "../../store/tests/store/schema_guard.rs"]
mod schema_guard;

#[test]
fn no_stored_type_has_changed_without_a_new_schema_version() {
    schema_guard::guard::<sunstone_mine::Mine>();
    schema_guard::guard::<sunstone_cube::Cube>();
}
