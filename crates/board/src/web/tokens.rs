//! The tokens of paired devices: one empty file each, named by the token's hash.
//!
//! Agents can read the home, so no token is kept there; and the file is looked up at every
//! request, so that removing it revokes the token at once.

use std::fs;
use std::path::PathBuf;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};
use shogun_team::{Error, Home, Result};

pub struct Tokens {
    folder: PathBuf,
}

impl Tokens {
    pub fn of(home: &Home) -> Self {
        Self {
            folder: home.join("config/devices"),
        }
    }

    pub fn mint(&self) -> Result<String> {
        let mut bytes = [0; 24];
        getrandom::fill(&mut bytes).map_err(Error::at("make a token for", &self.folder))?;
        let token = BASE64_URL_SAFE_NO_PAD.encode(bytes);
        shogun_store::replace(&self.file(&token), b"")?;
        Ok(token)
    }

    pub fn admits(&self, token: &str) -> bool {
        self.file(token).is_file()
    }

    pub fn revoke(&self, token: &str) -> Result<()> {
        fs::remove_file(self.file(token)).map_err(Error::at("revoke a token in", &self.folder))
    }

    pub fn revoke_all(&self) -> Result<usize> {
        shogun_store::create_folder(&self.folder)?;
        let remove = || {
            fs::read_dir(&self.folder)?.try_fold(0, |count, file| {
                fs::remove_file(file?.path()).map(|()| count + 1)
            })
        };
        remove().map_err(Error::at("empty", &self.folder))
    }

    fn file(&self, token: &str) -> PathBuf {
        self.folder.join(format!("{:x}", Sha256::digest(token)))
    }
}
