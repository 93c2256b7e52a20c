//! The stable name of each diagnostic, with the text that `webmint explain` prints. Lints keep theirs in `lint`.

#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub name: &'static str,
    pub explanation: &'static str,
}

macro_rules! codes {
    ($($constant:ident $name:literal $explanation:literal)*) => {
        $(pub static $constant: Code = Code { name: $name, explanation: $explanation };)*
        pub static ALL: &[&Code] = &[$(&$constant),*];
    };
}

codes! {
    // Usage and files.
    USAGE "usage"
        "The command's arguments contradict each other or are incomplete. `webmint COMMAND --help` lists them."
    FILE_ERROR "file-error"
        "A file could not be read or written. The message has the path and the system's reason."
    NO_PROJECT "no-project"
        "The command needs a project: a folder with webmint.toml, at or above the current one. `webmint init` makes one."
    INVALID_CONFIG "invalid-config"
        "webmint.toml is not valid TOML, or has a setting that webmint does not know."
    LIMIT_EXCEEDED "limit-exceeded"
        "An input is larger or deeper than a limit allows. The message names the setting that raises the limit."

    // Specs.

    // Runs.

    // Fixtures and snapshots.

    // Retrieval.

    // The browser.

    // Induction.

    // Minting.

    // Repair.

    // The toolchain.

    // Agents.
}
