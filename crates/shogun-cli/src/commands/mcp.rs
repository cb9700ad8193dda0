//! The team's verbs as MCP tools, on standard input and output.

use std::sync::{Arc, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use shogun_team::verbs::VerbInfo;
use shogun_team::{Caller, Error, ErrorKind, Home, Reply, Request, Result, Team, Verb};

use crate::context::{Context, cwd};
use crate::show;

const INSTRUCTIONS: &str = "Each tool is the `shogun` command of that name: where you are told to run \
    `shogun done t1 'text'`, call `done` with that id and text. `todo add` is `todo_add`.";

pub fn run(context: &Context) -> Result<()> {
    let server = Server {
        home: context.home()?,
        caller: context.caller()?,
        json: context.out.json,
        first: Arc::default(),
    };
    server.tools()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Error::failed(&error))?;
    let outcome = runtime.block_on(async {
        let running = server
            .serve(rmcp::transport::stdio())
            .await
            .map_err(|error| Error::failed(&error))?;
        running
            .waiting()
            .await
            .map(drop)
            .map_err(|error| Error::failed(&error))
    });
    // A `wait` may still be blocked, with nobody left to tell.
    runtime.shutdown_background();
    outcome
}

/// It opens the team for each request, so that it follows the settings as a command would.
#[derive(Clone)]
struct Server {
    home: Home,
    caller: Caller,
    /// The team as it was first opened, which keeps what it has read of the ledger.
    first: Arc<OnceLock<Team>>,
    json: bool,
}

/// A verb, or one action of it.
struct Offer {
    verb: &'static VerbInfo,
    action: Option<&'static VerbInfo>,
}

impl Offer {
    fn all() -> impl Iterator<Item = Self> {
        Verb::ALL.iter().flat_map(|verb| {
            let actions = verb
                .actions
                .iter()
                .map(Some)
                .chain(verb.actions.is_empty().then_some(None));
            actions.map(move |action| Self { verb, action })
        })
    }

    fn name(&self) -> String {
        self.action.map_or_else(
            || self.verb.name.to_owned(),
            |action| format!("{}_{}", self.verb.name, action.name),
        )
    }

    fn tool(&self) -> Tool {
        let info = self.action.unwrap_or(self.verb);
        let mut schema: JsonObject =
            serde_json::from_value((info.schema)()).expect("a struct's schema is an object");
        schema.retain(|key, _| key != "$schema" && key != "title");
        // Some model APIs refuse a tool without it.
        let properties = schema.entry("properties").or_insert_with(|| json!({}));
        for description in properties
            .as_object_mut()
            .into_iter()
            .flat_map(|all| all.values_mut())
            .filter_map(|one| one.get_mut("description"))
        {
            *description = without_stdin(description.as_str().unwrap_or_default()).into();
        }
        let description = schema.remove("description");
        Tool::new(
            self.name(),
            description
                .as_ref()
                .and_then(Value::as_str)
                .unwrap_or(info.about)
                .to_owned(),
            schema,
        )
    }

    fn with(&self, arguments: JsonObject) -> Result<Verb> {
        let arguments = self.action.map_or_else(
            || json!(arguments),
            |action| json!({ action.name: arguments }),
        );
        serde_json::from_value(json!({ self.verb.name: arguments }))
            .map_err(|error| Error::new(ErrorKind::Usage, error.to_string()))
    }
}

/// An argument's help without its closing clause on standard input, which a tool does not have.
fn without_stdin(help: &str) -> &str {
    match help.rfind([',', ';']) {
        Some(end) if help[end..].contains("standard input") => &help[..end],
        _ => help,
    }
}

impl Server {
    fn team(&self) -> Result<Team> {
        if let Some(first) = self.first.get() {
            return first.reopen();
        }
        let team = Team::open(self.home.clone())?;
        Ok(self.first.get_or_init(|| team).clone())
    }

    fn tools(&self) -> Result<Vec<Tool>> {
        let team = self.team()?;
        let call = team.as_caller(&self.caller)?;
        let allowed = |offer: &Offer| {
            offer
                .action
                .into_iter()
                .chain([offer.verb])
                .all(|info| call.require(info.access).is_ok())
        };
        Ok(Offer::all()
            .filter(allowed)
            .map(|offer| offer.tool())
            .collect())
    }

    fn perform(&self, verb: Verb, is_cancelled: impl Fn() -> bool) -> Result<String> {
        let team = self.team()?;
        let reply = match verb {
            // Mail that comes after the client has stopped waiting must stay unread.
            Verb::Inbox(args) => {
                Reply::Inbox(args.run_showing(&team.as_caller(&self.caller)?, |_| {
                    if is_cancelled() {
                        Err(Error::refused("the call was cancelled"))
                    } else {
                        Ok(())
                    }
                })?)
            }
            verb => team.submit(Request {
                cwd: cwd().ok(),
                ..Request::new(self.caller.clone(), verb)
            })?,
        };
        if self.json {
            reply.to_json()
        } else {
            show::text(&team, &reply)
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("shogun", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.tools()
            .map(ListToolsResult::with_all_items)
            .map_err(|error| ErrorData::internal_error(error.message, None))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // A tool that the role lacks is found too, so that its refusal can name the right route.
        let offer = Offer::all().find(|offer| offer.name() == request.name);
        let offer = offer.ok_or_else(|| {
            ErrorData::invalid_params(format!("no tool named `{}`", request.name), None)
        })?;
        let server = self.clone();
        let work = move || {
            server.perform(offer.with(request.arguments.unwrap_or_default())?, || {
                context.ct.is_cancelled()
            })
        };
        let outcome = tokio::task::spawn_blocking(work)
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(Error { message, hint, .. }) => {
                let hint = hint
                    .map(|hint| format!("\nhint: {hint}"))
                    .unwrap_or_default();
                CallToolResult::error(vec![ContentBlock::text(message + &hint)])
            }
        }
        .into())
    }
}
