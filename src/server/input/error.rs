use strum::IntoStaticStr;

/// Why something that a person typed is refused. As a `&str`, it is the field's code in the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum InputError {
    #[error("Enter an email address like name@example.org.")]
    EmailMalformed,
    #[error("Use an address with only unaccented Latin letters before the @.")]
    EmailNotAscii,
    #[error("Use an address of at most 254 characters.")]
    EmailTooLong,
    #[error("Enter a name.")]
    NameMissing,
    #[error("A name cannot hold line breaks or other control characters.")]
    NameHasControls,
    #[error("Use a shorter name: at most 24 characters.")]
    NameTooLong,
    #[error("A title cannot hold line breaks or other control characters.")]
    TitleHasControls,
    #[error("Use a shorter title: at most 60 characters.")]
    TitleTooLong,
    #[error("Enter your current password.")]
    PasswordMissing,
    #[error("Use a password of at least 8 characters.")]
    PasswordTooShort,
    #[error("Use a password of at most 128 characters.")]
    PasswordTooLong,
    #[error("A password cannot hold tabs, line breaks or other control characters.")]
    PasswordHasControls,
    #[error("That password is very common. Try a few unrelated words.")]
    PasswordCommon,
}
