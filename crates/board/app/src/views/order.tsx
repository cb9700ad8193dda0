import { useFetched } from "../hooks.ts";
import { Lines, Markdown, Problem, Section, Status, Title } from "../parts/basics.tsx";
import { Diff } from "../parts/diff.tsx";
import { Graph } from "../parts/graph.tsx";
import { Steering } from "../parts/steering.tsx";
import { Timeline } from "../parts/timeline.tsx";
import type { Board, OrderPage } from "../types.ts";
import { t } from "../words.ts";

export function OrderView({ board, id }: { board: Board; id: string }) {
  const { data, error } = useFetched<OrderPage>(`orders/${id}`, board);
  if (!data) return <Problem error={error} />;
  const { order, tasks, result, attachments } = data;
  return (
    <div class="stack page">
      <Title back="#/home">
        <h1>{order.id}</h1>
        <Status status={order.status} />
      </Title>
      <p class="card text">{order.text}</p>
      <Lines title={t("amendments")} lines={order.amendments} />
      <Steering id={order.id} status={order.status} />
      {order.result && (
        <Section title={t("result")}>
          <Markdown nodes={result} />
        </Section>
      )}
      {tasks.length > 0 && (
        <>
          <Section title={t("graph")}>
            <Graph tasks={tasks} />
          </Section>
          <Section title={t("timeline")}>
            <Timeline tasks={tasks} />
          </Section>
        </>
      )}
      {attachments.length > 0 && (
        <Section title={t("attachments")}>
          {attachments.map(({ name, bytes, text }, place) => (
            <details key={place}>
              <summary>
                {name} <small class="faint">{bytes.toLocaleString()} B</small>
              </summary>
              {text.length > 0 && <Markdown nodes={text} />}
            </details>
          ))}
        </Section>
      )}
      <Diff id={order.id} version={tasks.filter((task) => task.status === "done").length} />
    </div>
  );
}
