//! Markdown as a tree of harmless tags, which the app draws without ever parsing HTML.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use serde::Serialize;

/// Deeper nesting is flattened, since the tree is serialised and drawn by recursion.
const MAX_DEPTH: usize = 24;

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Element {
        tag: &'static str,
        children: Vec<Node>,
    },
}

/// HTML in `markdown` becomes text. So do links and images, with their addresses in view.
pub fn parse(markdown: &str) -> Vec<Node> {
    let mut top = Vec::new();
    let mut open: Vec<(Tag<'_>, Vec<Node>)> = Vec::new();
    let mut flattened = 0;
    for event in Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    ) {
        let node = match event {
            Event::Start(tag) => {
                if open.len() < MAX_DEPTH {
                    open.push((tag, Vec::new()))
                } else {
                    flattened += 1
                }
                continue;
            }
            Event::End(_) if flattened > 0 => {
                flattened -= 1;
                continue;
            }
            Event::End(_) => match open.pop() {
                Some((tag, children)) => element(&tag, children),
                None => continue,
            },
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                Node::Text(text.into_string())
            }
            Event::Code(code) => Node::Element {
                tag: "code",
                children: vec![Node::Text(code.into_string())],
            },
            Event::SoftBreak | Event::HardBreak => Node::Element {
                tag: "br",
                children: Vec::new(),
            },
            Event::Rule => Node::Element {
                tag: "hr",
                children: Vec::new(),
            },
            _ => continue,
        };
        let siblings = open.last_mut().map_or(&mut top, |(_, children)| children);
        match (siblings.last_mut(), node) {
            (Some(Node::Text(before)), Node::Text(text)) => before.push_str(&text),
            (_, node) => siblings.push(node),
        }
    }
    top
}

fn element(tag: &Tag<'_>, mut children: Vec<Node>) -> Node {
    let tag = match tag {
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::Heading {
            level: HeadingLevel::H1,
            ..
        } => "h1",
        Tag::Heading {
            level: HeadingLevel::H2,
            ..
        } => "h2",
        Tag::Heading { .. } => "h3",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::List(None) => "ul",
        Tag::List(Some(_)) => "ol",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead => "thead",
        Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
            children.push(Node::Text(format!(" ({dest_url})")));
            "span"
        }
        _ => "span",
    };
    Node::Element { tag, children }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn html_links_and_images_stay_text() {
        let tree = parse("<img src=x onerror=alert(1)> ![a](http://host.invalid/b) **c**");
        let image = json!({"tag": "span", "children": ["a", " (http://host.invalid/b)"]});
        let children = json!(["<img src=x onerror=alert(1)> ", image, " ", {"tag": "strong", "children": ["c"]}]);
        assert_eq!(json!(tree), json!([{"tag": "p", "children": children}]));
    }

    #[test]
    fn endless_nesting_is_flattened_and_keeps_its_text() {
        let json = serde_json::to_string(&parse(&format!("{} deep", ">".repeat(100_000)))).unwrap();
        assert!(json.contains("deep") && json.matches("blockquote").count() == MAX_DEPTH);
    }
}
