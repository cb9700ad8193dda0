//! Walks a parsed script as a shell would, keeping track of folders, variables and pipes.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use brush_parser::ParserOptions;
use brush_parser::ast::{
    self, AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand, ExtendedTestExpr,
    IoFileRedirectKind, IoFileRedirectTarget, IoRedirect,
};

use crate::guard::{Guard, Judged};
use crate::here_documents::{self, Bodies};
use crate::words::derived_from;
use crate::{limits, paths, programs};

/// Methods that judge a command take its standard input and return its standard output.
pub(crate) struct Shell<'a> {
    pub(crate) guard: &'a Guard,
    pub(crate) state: State,
    pub(crate) bodies: Bodies,
    depth: usize,
    spent: usize,
}

/// What a subshell inherits and cannot change for its parent.
#[derive(Clone, Default)]
pub(crate) struct State {
    /// Every folder that the shell may be in by now.
    pub(crate) dirs: Vec<String>,
    /// Where it would still be, had a `cd` in the current `&&` list failed.
    stranded: Vec<String>,
    pub(crate) pushed: Vec<Vec<String>>,
    pub(crate) variables: BTreeMap<String, Rc<str>>,
    pub(crate) positional: Vec<String>,
    pub(crate) functions: BTreeMap<String, Rc<CompoundCommand>>,
}

impl<'a> Shell<'a> {
    pub(crate) fn new(guard: &'a Guard) -> Self {
        let mut state = State {
            dirs: vec![guard.cwd.to_string_lossy().into_owned()],
            ..State::default()
        };
        state.variables.extend(
            guard
                .user_home
                .iter()
                .map(|home| ("HOME".to_owned(), home.to_string_lossy().into())),
        );
        Self {
            guard,
            state,
            bodies: Bodies::default(),
            depth: 0,
            spent: 0,
        }
    }

    pub(crate) fn script(&mut self, text: &str, input: &str) -> Judged<String> {
        let unparsable =
            |error: &dyn std::fmt::Display| format!("the command does not parse as bash ({error})");
        limits::check_text(text)?;
        let options = ParserOptions::default();
        let mut tokens = brush_parser::uncached_tokenize_str(
            &here_documents::tidy(text),
            &options.tokenizer_options(),
        )
        .map_err(|error| unparsable(&error))?;
        limits::check_tokens(&tokens)?;
        limits::shorten_numbers(&mut tokens);
        let program =
            brush_parser::parse_tokens(&tokens, &options).map_err(|error| unparsable(&error))?;
        self.nested(|shell| {
            program
                .complete_commands
                .iter()
                .map(|list| shell.list(list, input))
                .collect()
        })
    }

    /// Counts work done, since loops and functions can multiply a short script.
    pub(crate) fn spend(&mut self, steps: usize) -> Judged {
        self.spent += steps;
        if self.spent > 4 * limits::MAX_WORDS {
            Err(limits::too_much("long"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn nested<T>(&mut self, judge: impl FnOnce(&mut Self) -> Judged<T>) -> Judged<T> {
        if self.depth > 2 * limits::MAX_DEPTH {
            return Err(limits::too_much("deeply nested"));
        }
        self.depth += 1;
        let judged = judge(self);
        self.depth -= 1;
        judged
    }

    pub(crate) fn subshell<T>(&mut self, judge: impl FnOnce(&mut Self) -> Judged<T>) -> Judged<T> {
        let state = self.state.clone();
        let judged = judge(self);
        self.state = state;
        judged
    }

    /// Judges something that may or may not run: afterwards, either outcome is possible.
    fn maybe(&mut self, judge: impl FnOnce(&mut Self) -> Judged<String>) -> Judged<String> {
        let before = self.state.clone();
        let output = judge(self)?;
        self.may_be_in(before.dirs);
        for (name, old) in before.variables {
            if let Some(new) = self
                .state
                .variables
                .get_mut(&name)
                .filter(|new| **new != old && !old.is_empty())
            {
                *new = derived_from([&*old, &**new]).into();
            }
        }
        Ok(output)
    }

    fn may_be_in(&mut self, dirs: Vec<String>) {
        self.state.dirs.extend(dirs);
        self.state.dirs.sort();
        self.state.dirs.dedup();
        if self.state.dirs.len() > limits::MAX_DEPTH {
            self.state.dirs = vec![derived_from([])];
        }
    }

    pub(crate) fn variable(&self, name: &str) -> String {
        match (name, self.state.dirs.as_slice()) {
            ("PWD", [dir]) => dir.clone(),
            _ => self
                .state
                .variables
                .get(name)
                .map_or_else(|| derived_from([]), |value| value.to_string()),
        }
    }

    /// Every place that `path` may name.
    pub(crate) fn places(&self, path: &str) -> Vec<String> {
        self.state
            .dirs
            .iter()
            .map(|dir| paths::join(dir, path))
            .collect()
    }

    pub(crate) fn change_dir(&mut self, path: &str) {
        let dirs = self.places(path);
        let old = std::mem::replace(&mut self.state.dirs, dirs);
        if !self
            .state
            .dirs
            .iter()
            .all(|dir| paths::is_scratch(Path::new(dir)) || Path::new(dir).is_dir())
        {
            self.state.stranded.extend(old);
        }
    }

    fn list(&mut self, list: &ast::CompoundList, input: &str) -> Judged<String> {
        let mut output = String::new();
        for ast::CompoundListItem(chain, _) in &list.0 {
            output += &self.pipeline(&chain.first, input)?;
            for link in &chain.additional {
                output += &match link {
                    AndOr::And(pipeline) => self.pipeline(pipeline, input)?,
                    AndOr::Or(pipeline) => {
                        // The failure of a `cd` is handled here, as in `cd build || exit`.
                        let stranded = std::mem::take(&mut self.state.stranded);
                        if !stranded.is_empty() {
                            self.subshell(|shell| {
                                shell.may_be_in(stranded);
                                shell.pipeline(pipeline, input)
                            })?;
                        }
                        self.maybe(|shell| shell.pipeline(pipeline, input))?
                    }
                };
            }
            let stranded = std::mem::take(&mut self.state.stranded);
            self.may_be_in(stranded);
            limits::check_size(output.len())?;
        }
        Ok(output)
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, input: &str) -> Judged<String> {
        if let [command] = pipeline.seq.as_slice() {
            return self.command(command, input);
        }
        pipeline
            .seq
            .iter()
            .try_fold(input.to_owned(), |input, command| {
                self.subshell(|shell| shell.command(command, &input))
            })
    }

    fn command(&mut self, command: &Command, input: &str) -> Judged<String> {
        self.spend(1)?;
        let mut input = input.to_owned();
        match command {
            Command::Simple(simple) => self.simple(simple, input),
            Command::Compound(compound, redirects) => {
                for redirect in redirects.iter().flat_map(|list| &list.0) {
                    self.redirect(redirect, &mut input)?;
                }
                self.nested(|shell| shell.compound(compound, &input))
            }
            Command::Function(function) => {
                self.state.functions.insert(
                    function.fname.value.clone(),
                    Rc::new(function.body.0.clone()),
                );
                Ok(String::new())
            }
            Command::ExtendedTest(test, _) => self.test(&test.expr).map(|()| String::new()),
        }
    }

    pub(crate) fn compound(&mut self, compound: &CompoundCommand, input: &str) -> Judged<String> {
        let mut output = String::new();
        let mut branches = Vec::new();
        match compound {
            CompoundCommand::BraceGroup(group) => return self.list(&group.list, input),
            CompoundCommand::Subshell(group) => {
                return self.subshell(|shell| shell.list(&group.list, input));
            }
            CompoundCommand::Coprocess(job) => {
                return self.subshell(|shell| shell.command(&job.body, ""));
            }
            CompoundCommand::Arithmetic(sum) => drop(self.document(&sum.expr.value)?),
            CompoundCommand::ArithmeticForClause(clause) => branches.push(&clause.body.list),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.list(&clause.0, input)?;
                branches.push(&clause.1.list);
            }
            CompoundCommand::IfClause(clause) => {
                self.list(&clause.condition, input)?;
                branches.push(&clause.then);
                branches.extend(
                    clause
                        .elses
                        .iter()
                        .flatten()
                        .flat_map(|other| other.condition.iter().chain([&other.body])),
                );
            }
            CompoundCommand::CaseClause(clause) => {
                self.value(&clause.value.value)?;
                branches.extend(clause.cases.iter().flat_map(|case| &case.cmd));
            }
            CompoundCommand::ForClause(clause) => {
                let mut values = Vec::new();
                for word in clause.values.as_ref().map_or(vec!["\"$@\""], |words| {
                    words.iter().map(|word| word.value.as_str()).collect()
                }) {
                    values.extend(self.fields(word)?);
                }
                for value in values {
                    self.state
                        .variables
                        .insert(clause.variable_name.clone(), value.into());
                    output += &self.list(&clause.body.list, input)?;
                    limits::check_size(output.len())?;
                }
            }
        }
        for branch in branches {
            output += &self.maybe(|shell| shell.list(branch, input))?;
        }
        Ok(output)
    }

    fn test(&mut self, test: &ExtendedTestExpr) -> Judged {
        match test {
            ExtendedTestExpr::And(left, right) | ExtendedTestExpr::Or(left, right) => {
                self.test(left).and_then(|()| self.test(right))
            }
            ExtendedTestExpr::Not(inner) | ExtendedTestExpr::Parenthesized(inner) => {
                self.test(inner)
            }
            ExtendedTestExpr::UnaryTest(_, word) => self.value(&word.value).map(drop),
            ExtendedTestExpr::BinaryTest(_, left, right) => self
                .value(&left.value)
                .and_then(|_| self.value(&right.value))
                .map(drop),
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand, mut input: String) -> Judged<String> {
        let mut argv = Vec::new();
        let mut assignments = Vec::new();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            self.item(item, &mut assignments, &mut input)?;
        }
        if let Some(name) = &simple.word_or_name {
            argv = self.fields(&name.value)?;
        }
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            self.item(item, &mut argv, &mut input)?;
        }
        if argv.is_empty() || assignments.is_empty() {
            self.assign(&assignments);
            return self.run(&argv, &input);
        }
        // Assignments before a command hold for that command alone.
        let variables = self.state.variables.clone();
        self.assign(&assignments);
        let output = self.run(&argv, &input);
        self.state.variables = variables;
        output
    }

    /// Takes in those of `words` that read `NAME=VALUE`.
    pub(crate) fn assign(&mut self, words: &[String]) {
        for (name, value) in words.iter().filter_map(|word| word.split_once('=')) {
            match name.strip_suffix('+') {
                Some(name) => self
                    .state
                    .variables
                    .insert(name.to_owned(), derived_from([value]).into()),
                None => self.state.variables.insert(name.to_owned(), value.into()),
            };
        }
    }

    fn item(&mut self, item: &Item, words: &mut Vec<String>, input: &mut String) -> Judged {
        match item {
            Item::Word(word) => words.extend(self.fields(&word.value)?),
            Item::AssignmentWord(assignment, word) => {
                let name = word.value.split('=').next().unwrap_or_default();
                let value = match &assignment.value {
                    ast::AssignmentValue::Scalar(value) => self.value(&value.value)?,
                    ast::AssignmentValue::Array(members) => {
                        let members: Judged<Vec<_>> = members
                            .iter()
                            .map(|(_, member)| self.value(&member.value))
                            .collect();
                        derived_from(members?.iter().map(String::as_str))
                    }
                };
                words.push(format!("{name}={value}"));
            }
            Item::IoRedirect(redirect) => self.redirect(redirect, input)?,
            Item::ProcessSubstitution(_, group) => {
                let output = self.subshell(|shell| shell.list(&group.list, input))?;
                words.push(derived_from([output.as_str()]));
            }
        }
        Ok(())
    }

    fn redirect(&mut self, redirect: &IoRedirect, input: &mut String) -> Judged {
        match redirect {
            IoRedirect::HereDocument(_, here) if here.requires_expansion => {
                *input = self.document(&self.bodies.restore(&here.doc.value))?
            }
            IoRedirect::HereDocument(_, here) => *input = self.bodies.restore(&here.doc.value),
            IoRedirect::HereString(_, word) => *input = self.value(&word.value)?,
            IoRedirect::File(_, kind, IoFileRedirectTarget::ProcessSubstitution(_, group)) => {
                let output = self.subshell(|shell| shell.list(&group.list, input))?;
                if matches!(kind, IoFileRedirectKind::Read) {
                    *input = output;
                }
            }
            IoRedirect::File(_, IoFileRedirectKind::Read, IoFileRedirectTarget::Filename(word)) => {
                *input = derived_from([self.value(&word.value)?.as_str()]);
            }
            IoRedirect::File(
                _,
                _,
                IoFileRedirectTarget::Filename(word) | IoFileRedirectTarget::Duplicate(word),
            )
            | IoRedirect::OutputAndError(word, _) => {
                programs::write_to(&self.value(&word.value)?)?;
            }
            IoRedirect::File(_, _, IoFileRedirectTarget::Fd(_)) => {}
        }
        Ok(())
    }
}
