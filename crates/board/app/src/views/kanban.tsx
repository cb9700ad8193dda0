import { useState } from "preact/hooks";
import { Status } from "../parts/basics.tsx";
import type { Board, Card, Lane } from "../types.ts";
import { t } from "../words.ts";

const LANES: Lane[] = ["queued", "working", "verifying", "ended"];
/** Cards are drawn a page at a time, so that a thousand tasks cost no more than a few. */
const PAGE = 25;

export function Kanban({ board }: { board: Board }) {
  const [order, setOrder] = useState("");
  const cards = board.tasks.filter((card) => !order || card.order === order);
  return (
    <div class="stack">
      <div class="row">
        <select
          aria-label={t("orders")}
          value={order}
          onChange={(event) => setOrder(event.currentTarget.value)}
        >
          <option value="">{t("all")}</option>
          {board.orders.map(({ id, text }) => (
            <option key={id} value={id}>
              {id} {text.slice(0, 40)}
            </option>
          ))}
        </select>
        {order && (
          <a class="button" href={`#/work/${order}`}>
            {t("graph")}
          </a>
        )}
      </div>
      <div class="kanban">
        {LANES.map((lane) => (
          <LaneColumn
            key={lane}
            title={t(`lane.${lane}`)}
            cards={cards.filter((card) => card.lane === lane)}
          />
        ))}
      </div>
    </div>
  );
}

function LaneColumn({ title, cards }: { title: string; cards: Card[] }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <section aria-label={title}>
      <h2 class="spread">
        {title} <span>{cards.length}</span>
      </h2>
      {cards.slice(0, shown).map((card) => (
        <a key={card.id} class="card task" href={`#/work/${card.id}`}>
          <span class="clamp">
            <code>{card.id}</code> {card.name}
          </span>
          <span class="spread">
            <small class="clip faint">
              {card.waiting_for.length ? `← ${card.waiting_for.join(", ")}` : card.assignee}
            </small>
            <Status status={card.status} />
          </span>
        </a>
      ))}
      {cards.length > shown && (
        <button type="button" onClick={() => setShown(shown + 4 * PAGE)}>
          {t("more")}
        </button>
      )}
    </section>
  );
}
