import { type ComponentChild, type ComponentChildren, h } from "preact";
import type { Node } from "../types.ts";
import { statusWord, t } from "../words.ts";
import { Icon } from "./icon.tsx";

export function Status({ status }: { status: string }) {
  return (
    <span class="status" data-status={status}>
      {statusWord(status)}
    </span>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** A section of lines, or nothing if there are none. */
export function Lines({ title, lines }: { title: string; lines?: string[] }) {
  if (!lines?.length) return null;
  return (
    <Section title={title}>
      <ul class="card prose">
        {lines.map((line) => (
          <li key={line} class="text">
            {line}
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Problem({ error }: { error?: string }) {
  return error ? (
    <p class="problem" role="alert">
      {error}
    </p>
  ) : null;
}

export function Title({ back, children }: { back?: string; children: ComponentChildren }) {
  return (
    <div class="title">
      {back && (
        <a class="button round" href={back} aria-label={t("back")}>
          <Icon name="back" />
        </a>
      )}
      {children}
    </div>
  );
}

/** Markdown as the server parsed it. Nothing here is ever read as HTML. */
export function Markdown({ nodes }: { nodes: Node[] }) {
  const draw = (node: Node): ComponentChild =>
    typeof node === "string" ? node : h(node.tag, null, ...node.children.map(draw));
  return <div class="card prose">{nodes.map(draw)}</div>;
}
