//! The board's address. It is the same at each start, so that an open page or a bookmark finds it.

use std::fs;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{platform, random};

const FILE_NAME: &str = "address.json";
const TOKEN_DIGITS: usize = 32;
/// Systems give their outgoing connections higher ports than these, so ours stays free.
const PORTS: Range<u16> = 20_000..32_000;
const TRIED_PORTS: usize = 50;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub port: u16,
    /// The first part of every path. Whoever knows it can use the board.
    pub token: String,
}

impl Address {
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    fn load(folder: &Path) -> Option<Self> {
        let address: Self = serde_json::from_slice(&fs::read(folder.join(FILE_NAME)).ok()?).ok()?;
        let token = &address.token;
        let is_sound =
            token.len() == TOKEN_DIGITS && token.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_sound.then_some(address)
    }

    /// Only this user can read a temporary file, and it stays so when it is given its name.
    fn save(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.persist(folder.join(FILE_NAME))?;
        Ok(())
    }
}

fn new_token() -> Result<String> {
    let mut secret = [0; TOKEN_DIGITS / 2];
    getrandom::fill(&mut secret).map_err(|cause| anyhow!("cannot make a token: {cause}"))?;
    Ok(format!("{:0TOKEN_DIGITS$x}", u128::from_le_bytes(secret)))
}

fn bind(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}"))
}

fn bind_any() -> Result<TcpListener> {
    let rng = &mut random::stream(platform::fresh_seed(), 0);
    let found = (0..TRIED_PORTS).find_map(|_| bind(rng.random_range(PORTS)).ok());
    found.map_or_else(|| bind(0), Ok)
}

pub struct Listening {
    pub listener: TcpListener,
    pub address: Address,
    /// Why a bookmark may not lead here.
    pub warning: Option<String>,
}

/// Listens at the address that is kept in `folder`, or else at a new one, which is then kept there.
pub fn listen(wanted_port: Option<u16>, folder: &Path) -> Result<Listening> {
    let usual = Address::load(folder);
    let mut warning = None;
    let listener = match (wanted_port, &usual) {
        (Some(port), _) => bind(port)?,
        (None, Some(usual)) => bind(usual.port).or_else(|_| {
            let port = usual.port;
            warning =
                Some(format!("the usual port {port} is in use, so this board has another address"));
            bind_any()
        })?,
        (None, None) => bind_any()?,
    };
    let token = usual.as_ref().map_or_else(new_token, |usual| Ok(usual.token.clone()))?;
    let address = Address { port: listener.local_addr()?.port(), token };
    if warning.is_none()
        && usual.as_ref() != Some(&address)
        && let Err(cause) = address.save(folder)
    {
        warning = Some(format!("cannot keep the address in {}: {cause:#}", folder.display()));
    }
    Ok(Listening { listener, address, warning })
}
