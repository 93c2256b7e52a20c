//! Key names, as `KeyboardEvent.key` spells them.

use thirtyfour::Key;

const NAMED: &[(&str, Key)] = &[
    ("Enter", Key::Enter),
    ("Tab", Key::Tab),
    ("Escape", Key::Escape),
    ("Space", Key::Space),
    ("Backspace", Key::Backspace),
    ("Delete", Key::Delete),
    ("ArrowUp", Key::Up),
    ("ArrowDown", Key::Down),
    ("ArrowLeft", Key::Left),
    ("ArrowRight", Key::Right),
    ("PageUp", Key::PageUp),
    ("PageDown", Key::PageDown),
    ("Home", Key::Home),
    ("End", Key::End),
    ("Shift", Key::Shift),
    ("Control", Key::Control),
    ("Alt", Key::Alt),
    ("Meta", Key::Meta),
];

/// The WebDriver codes of a key, or of a chord such as `Shift+Tab`.
pub fn chord(names: &str) -> Result<Vec<char>, String> {
    let key = |name: &str| {
        let named = NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        named.map(|(_, key)| char::from(key.clone())).or_else(|| name.parse().ok())
    };
    key(names).map(|single| vec![single]).or_else(|| names.split('+').map(key).collect()).ok_or_else(|| {
        let known: Vec<_> = NAMED.iter().map(|(name, _)| *name).collect();
        format!("{names:?} is not a key: use one character or one of {}", known.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_names_characters_and_chords() {
        assert_eq!(chord("enter").unwrap(), [char::from(Key::Enter)]);
        assert_eq!(chord("+").unwrap(), ['+']);
        assert_eq!(chord("Control+a").unwrap(), [char::from(Key::Control), 'a']);
        assert!(chord("Entre").unwrap_err().contains("Enter, Tab"));
    }
}
