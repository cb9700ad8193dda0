use std::fmt;
use std::path::Path;

use base64::Engine;

use crate::{Error, Result};

/// Credentials for a server. The default is none.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Auth {
    header: Option<String>,
}

impl Auth {
    /// An access token.
    pub fn bearer(token: &str) -> Self {
        Self {
            header: Some(format!("Bearer {token}")),
        }
    }

    /// A user name and password.
    pub fn basic(user: &str, password: &str) -> Self {
        let encoded =
            base64::engine::general_purpose::STANDARD.encode(format!("{user}:{password}"));
        Self {
            header: Some(format!("Basic {encoded}")),
        }
    }

    /// Reads shell assignments: `NTFY_TOKEN`, else `NTFY_USER` with `NTFY_PASS`, else none.
    /// Nothing is expanded or run. A missing file means no credentials.
    ///
    /// # Errors
    /// If the file is unreadable or malformed. The error gives the line's number, not its text.
    pub fn read(path: &Path) -> Result<Self> {
        let text = shogun_store::read_text(path)?.unwrap_or_default();
        Self::parse(&text).map_err(|(line, cause)| Error::Credentials {
            path: path.to_owned(),
            line,
            cause,
        })
    }

    /// Writes `token` to a file that [`read`](Self::read) takes, and that only its owner may read.
    ///
    /// # Errors
    /// If it is not a token, or the file cannot be written.
    pub fn write_token(path: &Path, token: &str) -> Result<()> {
        let token = Self::check_token(token)?;
        // A replacement keeps the mode of the file before it, so the token is never exposed.
        shogun_store::replace(path, b"")?;
        #[cfg(unix)]
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .map_err(shogun_store::Error::io("make private", path))?;
        Ok(shogun_store::replace(
            path,
            format!("NTFY_TOKEN={token}\n").as_bytes(),
        )?)
    }

    /// The token without the space around it.
    ///
    /// # Errors
    /// If it is not a token.
    pub fn check_token(token: &str) -> Result<&str> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        Some(token.trim())
            .filter(|token| !token.is_empty() && token.bytes().all(is_allowed))
            .ok_or(Error::Token)
    }

    /// Whether there are no credentials.
    pub fn is_none(&self) -> bool {
        self.header.is_none()
    }

    pub(crate) fn header(&self) -> Option<&str> {
        self.header.as_deref()
    }

    fn parse(text: &str) -> Result<Self, (usize, &'static str)> {
        let (mut token, mut user, mut password) = (None, None, None);
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let assignment = line.strip_prefix("export ").unwrap_or(line);
            let (name, value) = assignment
                .split_once('=')
                .ok_or((number, "this is not `NAME=value`"))?;
            let slot = match name.trim().to_ascii_uppercase().as_str() {
                "NTFY_TOKEN" => &mut token,
                "NTFY_USER" => &mut user,
                "NTFY_PASS" | "NTFY_PASSWORD" => &mut password,
                _ => return Err((number, "the name is not NTFY_TOKEN, NTFY_USER or NTFY_PASS")),
            };
            let mut words = shlex::split(value).ok_or((number, "a quote is not closed"))?;
            if words.len() > 1 {
                return Err((number, "a value with spaces needs quotes"));
            }
            *slot = words
                .pop()
                .filter(|word| !word.is_empty())
                .map(|word| (number, word));
        }
        match (token, user, password) {
            (Some((_, token)), ..) if token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Self::bearer(&token))
            }
            (Some((line, _)), ..) => Err((line, "a token is plain ASCII with no spaces")),
            (None, Some((_, user)), Some((_, password))) => Ok(Self::basic(&user, &password)),
            (None, Some((line, _)), None) => Err((line, "NTFY_USER has no NTFY_PASS")),
            (None, None, Some((line, _))) => Err((line, "NTFY_PASS has no NTFY_USER")),
            (None, None, None) => Ok(Self::default()),
        }
    }
}

impl fmt::Debug for Auth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_none() {
            "Auth(none)"
        } else {
            "Auth(hidden)"
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_beats_a_password() {
        let check = |text, auth: Auth| assert!(Auth::parse(text).unwrap() == auth, "{text}");
        check(
            "NTFY_USER=a\nNTFY_PASS=b\nexport NTFY_TOKEN='tk_1' # mine\r\n",
            Auth::bearer("tk_1"),
        );
        check(
            "NTFY_TOKEN=\nntfy_user = a\nNTFY_PASS=\"b $c=\"",
            Auth::basic("a", "b $c="),
        );
        check("# NTFY_TOKEN=old\n\n", Auth::default());
    }

    #[test]
    fn a_mistake_names_its_line() {
        for text in [
            "\ntk_1",
            "\nNTFY_TOKN=x",
            "\nNTFY_TOKEN='x",
            "\nNTFY_USER=a",
            "\nNTFY_PASS=a b",
        ] {
            assert_eq!(Auth::parse(text).unwrap_err().0, 2, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_quoted_password_reads_back(password in "[ -~é日]{1,30}", noise in "\\PC*") {
            let text = format!("NTFY_USER=u\nNTFY_PASS={}", shlex::try_quote(&password).unwrap());
            assert!(Auth::parse(&text).unwrap() == Auth::basic("u", &password));
            if let Err((line, _)) = Auth::parse(&noise) {
                assert!(line <= noise.lines().count());
            }
        }
    }
}
