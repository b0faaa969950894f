//! Hands winit's keys and input method to the client.

use anyhow::Result;
use winit::event::{Ime, KeyEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::client::Client;
use crate::controls::{Button, Modifiers};

pub fn modifiers(held: ModifiersState) -> Modifiers {
    let is_a_mac = cfg!(target_os = "macos");
    Modifiers {
        shift: held.shift_key(),
        command: if is_a_mac {
            held.super_key()
        } else {
            held.control_key()
        },
        by_words: if is_a_mac {
            held.alt_key()
        } else {
            held.control_key()
        },
        alt: held.alt_key(),
    }
}

/// Returns the editing key that a key acts as, such as the number pad's without Num Lock, or a Caps Lock that is mapped to Escape.
fn acts_as(key: &Key) -> Option<KeyCode> {
    let Key::Named(name) = key else { return None };
    Some(match name {
        NamedKey::Escape => KeyCode::Escape,
        NamedKey::Backspace => KeyCode::Backspace,
        NamedKey::Delete => KeyCode::Delete,
        NamedKey::Home => KeyCode::Home,
        NamedKey::End => KeyCode::End,
        NamedKey::ArrowLeft => KeyCode::ArrowLeft,
        NamedKey::ArrowRight => KeyCode::ArrowRight,
        _ => return None,
    })
}

pub fn key(client: &mut Client, event: &KeyEvent) -> Result<()> {
    let typed = event.text.as_deref().unwrap_or_default();
    let PhysicalKey::Code(code) = event.physical_key else {
        // An on-screen keyboard's keys have no place.
        return if event.state.is_pressed() {
            client.type_text(typed.to_owned())
        } else {
            Ok(())
        };
    };
    if !event.state.is_pressed() {
        return client.release(Button::Key(code));
    }
    if let Some(letter) = event.key_without_modifiers().to_text() {
        client.learn_label(code, letter);
    }
    let is_typing = client.caret_area().is_some();
    let code = acts_as(&event.logical_key)
        .filter(|&it| is_typing || it == KeyCode::Escape)
        .unwrap_or(code);
    client.press(Button::Key(code), typed, event.repeat)
}

pub fn input_method(client: &mut Client, event: Ime) -> Result<()> {
    match event {
        Ime::Preedit(text, _) => client.compose(text),
        Ime::Commit(text) => client.type_text(text)?,
        Ime::Enabled | Ime::Disabled => client.compose(String::new()),
    }
    Ok(())
}
