//! What each key of a server's store is, and the check of the objects that are no part of a save.

use anyhow::{Result, ensure};
use serde_json::Value;
use sunstone_signing::grants;
use sunstone_store::{Archive, Error};
use sunstone_sync::id::Id;
use sunstone_sync::keys::LAYOUT_KEY;

use super::store::{Object, Store};
use super::stored_save::split_key;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A segment or a tip.
    OfASave,
    Report(Id),
    Grant(Id),
    /// JSON, with at least these fields.
    Json(&'static [&'static str]),
    Layout,
    /// What the server makes again if it is damaged, or a file that is still being written.
    Disposable,
    Stray,
}

pub fn role(key: &str) -> Role {
    let is_id = |name: &str| name.parse::<Id>().is_ok();
    let id_in = |name: &str, ending| name.strip_suffix(ending)?.parse().ok();
    let is_a_draft = key
        .rsplit_once('#')
        .is_some_and(|it| it.1.parse::<u32>().is_ok())
        || key.ends_with(".unfinished");
    match Vec::from_iter(key.split('/'))[..] {
        _ if split_key(key).is_some() => Role::OfASave,
        _ if is_a_draft
            || key
                .split_once('_')
                .is_some_and(|it| split_key(it.0).is_some()) =>
        {
            Role::Disposable
        }
        [LAYOUT_KEY] => Role::Layout,
        ["accounts", account, "devices", device] if is_id(account) && is_id(device) => {
            Role::Json(&["name", "linked_at", "token"])
        }
        ["accounts", account, "codes", _] | ["deleting", account] if is_id(account) => {
            Role::Json(&[])
        }
        ["accounts", account, "grants", name] if is_id(account) => {
            id_in(name, ".grant").map_or(Role::Stray, Role::Grant)
        }
        ["reports", account, name] if is_id(account) => {
            id_in(name, ".sunlog").map_or(Role::Stray, Role::Report)
        }
        ["findings", account, _] if is_id(account) => Role::Disposable,
        ["marks", _, _] => Role::Json(&["by"]),
        ["codes", _] => Role::Json(&["account"]),
        ["staff", _] => Role::Json(&["name"]),
        _ => Role::Stray,
    }
}

fn check_bytes(role: Role, bytes: Vec<u8>) -> Result<()> {
    match role {
        Role::Report(id) => {
            let is_named_right = Id::of_bytes(&bytes) == id;
            match Archive::from_bundle(bytes).and_then(|it| it.check_chain()) {
                // Its name shows whether it is as it was sent.
                Err(Error::Version { .. }) => {}
                other => other?,
            }
            ensure!(is_named_right, "it is not the report that its name says");
        }
        Role::Grant(id) => {
            let grant = grants::parse(&String::from_utf8_lossy(&bytes))?;
            grants::signer(&grant)?;
            ensure!(
                grant.id == id.to_string(),
                "it is not the grant that its name says"
            );
        }
        Role::Json(fields) => {
            let value = serde_json::from_slice::<Value>(&bytes);
            ensure!(
                value.is_ok_and(|it| fields.iter().all(|field| it.get(field).is_some())),
                "it is not the JSON that the server keeps there"
            );
        }
        _ => {}
    }
    Ok(())
}

/// Returns the key of each object that is damaged or does not belong, with what is wrong.
pub fn flaws(store: &Store, objects: &[Object]) -> Result<Vec<(String, String)>> {
    let mut flaws = Vec::new();
    for object in objects {
        let problem = match role(&object.key) {
            Role::Stray => Some("nothing of the store's is kept under that name".to_owned()),
            Role::Layout => (!store.has_layout)
                .then(|| "it is missing or damaged, and should hold the line 1".to_owned()),
            role => store
                .get_all(std::slice::from_ref(object))?
                .pop()
                .flatten()
                .and_then(|it| check_bytes(role, it).err())
                .map(|it| format!("{it:#}")),
        };
        flaws.extend(problem.map(|it| (object.key.clone(), it)));
    }
    Ok(flaws)
}
