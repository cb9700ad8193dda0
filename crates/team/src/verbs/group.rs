//! Verbs such as `todo`, whose actions are verbs of their own.

/// Makes the arguments of a verb from a table of its actions, which share one type of reply.
macro_rules! group {
    ($(#[doc = $doc:literal])* $args:ident($action:ident) -> $output:ty, for $access:expr;
     $(#[doc = $about:literal] $name:literal => $variant:ident($own:ty),)*) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, clap::Args, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(transparent)]
        pub struct $args {
            /// What to do.
            #[command(subcommand)]
            pub action: $action,
        }

        #[doc = concat!("One action of [`", stringify!($args), "`].")]
        #[derive(Clone, Debug, clap::Subcommand, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[command(defer = true, about = None, long_about = None)]
        pub enum $action {
            $(#[doc = $about] #[command(name = $name)] #[serde(rename = $name)] $variant($own),)*
        }

        impl $crate::Run for $args {
            type Output = $output;
            const ACCESS: $crate::Access = $access;
            const ACTIONS: &[$crate::verbs::VerbInfo] = &[$($crate::verbs::VerbInfo::of::<$own>($name, $about),)*];

            fn run(self, call: &$crate::Call<'_>) -> $crate::Result<$output> {
                match self.action {
                    $($action::$variant(args) => call.run(args),)*
                }
            }

            fn text(&mut self) -> Option<&mut String> {
                match &mut self.action {
                    $($action::$variant(args) => args.text(),)*
                }
            }
        }
    };
}

pub(super) use group;
