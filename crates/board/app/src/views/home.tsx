import { unpair, verb } from "../api.ts";
import { useAction } from "../hooks.ts";
import { Problem, Section, Status } from "../parts/basics.tsx";
import { Composer } from "../parts/composer.tsx";
import { useImageSender } from "../parts/image.tsx";
import type { Agent, Board, Decision, OrderCard } from "../types.ts";
import { choose, languages, optionWord, t } from "../words.ts";

export function Home({ board }: { board: Board }) {
  const image = useImageSender();
  const order = (text: string, key: string) => verb("order", { text }, key);
  return (
    <div class="columns">
      <div class="stack">
        {!board.running && <p class="notice">{t("notRunning")}</p>}
        <Section title={t("needsYou")}>
          {board.decisions.map((decision) => (
            <DecisionCard key={decision.id} decision={decision} />
          ))}
          {board.decisions.length === 0 && <p class="card faint">{t("allClear")}</p>}
        </Section>
        <Section title={t("newOrder")}>
          <Composer tall hint={t("orderHint")} action={t("send")} dictation={board.locale} onSend={order}>
            {image.button}
          </Composer>
          {image.dialog}
        </Section>
        <Section title={t("orders")}>
          {board.orders.map((card) => (
            <OrderRow key={card.id} order={card} />
          ))}
          {board.orders.length === 0 && <p class="card faint">{t("noOrders")}</p>}
        </Section>
      </div>
      <div class="stack">
        <Section title={t("agents")}>
          <div class="card list">
            {board.agents.map((agent) => (
              <AgentRow key={agent.id} agent={agent} />
            ))}
          </div>
        </Section>
        <Device />
      </div>
    </div>
  );
}

function DecisionCard({ decision: { id, kind, from, text, options = [], about } }: { decision: Decision }) {
  const { busy, error, run } = useAction();
  const answer = (text: string, key?: string) => verb("answer", { id, text }, key);
  const takesWords = options.length === 0 || ["question", "plan"].includes(kind);
  return (
    <article class="card decision">
      <p class="row faint">
        <b>{t(`kind.${kind}`)}</b>
        <span>{from}</span>
        {about && <a href={`#/work/${about}`}>{about}</a>}
      </p>
      <p class={kind === "permission" ? "text dialog" : "text"}>{text}</p>
      <p class="row">
        {options.map((option, place) => (
          <button
            key={option}
            type="button"
            class={place === 0 ? "primary" : undefined}
            disabled={busy}
            onClick={() => run(() => answer(option))}
          >
            {optionWord(option)}
          </button>
        ))}
      </p>
      {takesWords && (
        <Composer hint={t(options.length ? "ownWords" : "answer")} action={t("answer")} onSend={answer} />
      )}
      <Problem error={error} />
    </article>
  );
}

function OrderRow({ order }: { order: OrderCard }) {
  return (
    <a class="card order" href={`#/work/${order.id}`}>
      <span class="spread">
        <span class="clamp">
          <code>{order.id}</code> {order.text}
        </span>
        <Status status={order.status} />
      </span>
      {order.tasks > 0 && (
        <span class="spread faint">
          <progress data-status={order.status} value={order.ended} max={order.tasks} />
          {order.ended}/{order.tasks}
        </span>
      )}
    </a>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const doing = agent.task ? `${agent.task} ${agent.task_name}` : [agent.cli, agent.model].join(" ");
  return (
    <a class="spread" href={`#/team/${agent.id}`}>
      <span class="lines">
        <span class="clip">
          <b>{agent.name}</b> {agent.machine && <small class="faint">@{agent.machine} </small>}
          {!!agent.unread && <small class="faint">{`${agent.unread} ${t("unread")}`}</small>}
        </span>
        <small class="clip faint">{agent.held ?? agent.away ?? doing}</small>
      </span>
      <Status status={agent.state} />
    </a>
  );
}

function Device() {
  const { error, run } = useAction();
  return (
    <div class="row">
      <select
        aria-label={t("language")}
        value={document.documentElement.lang}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {Object.entries(languages).map(([code, name]) => (
          <option key={code} value={code}>
            {name}
          </option>
        ))}
      </select>
      <button type="button" onClick={() => run(unpair)}>
        {t("unpair")}
      </button>
      <Problem error={error} />
    </div>
  );
}
