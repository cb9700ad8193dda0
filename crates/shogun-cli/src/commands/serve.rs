//! `shogun serve`

use std::io::{IsTerminal, stderr};

use clap::Args;
use serde_json::json;
use shogun_board::web::{self, Options, Server};
use shogun_team::Result;

use crate::context::Context;
use crate::output::note;
use crate::show;

/// Serve the web and phone app. The first line printed is a link that pairs a device.
#[derive(Debug, Args)]
pub struct ServeArgs {
    #[command(flatten)]
    options: Options,
    /// Unpair every device, also from a running server, and exit
    #[arg(long)]
    revoke: bool,
}

pub fn run(args: ServeArgs, context: &Context) -> Result<()> {
    context.require_person()?;
    let team = context.team()?;
    if args.revoke {
        let revoked = web::revoke_all(&team)?;
        return context.out.print(&json!({ "revoked": revoked }), || {
            Ok(format!("Revoked {revoked} links."))
        });
    }
    let server = Server::bind(team, &args.options)?;
    context.out.print(&json!({ "url": server.link() }), || {
        Ok(server.link().to_owned())
    })?;
    if stderr().is_terminal() {
        note(&show::qr(server.link())?);
        note(
            "Whoever has this link can run commands as you. `shogun serve --revoke` unpairs every device.",
        );
    }
    server.run()
}
