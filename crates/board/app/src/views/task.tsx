import { useFetched } from "../hooks.ts";
import { Lines, Markdown, Problem, Section, Status, Title } from "../parts/basics.tsx";
import { Diff } from "../parts/diff.tsx";
import { Steering } from "../parts/steering.tsx";
import { Timeline } from "../parts/timeline.tsx";
import type { Board, TaskPage } from "../types.ts";
import { t } from "../words.ts";

export function TaskView({ board, id }: { board: Board; id: string }) {
  const { data, error } = useFetched<TaskPage>(`tasks/${id}`, board);
  if (!data) return <Problem error={error} />;
  const { task, report } = data;
  const reviews = task.reviews?.map(({ by, verdict, text }) => `${t(verdict)} (${by}) ${text ?? ""}`);
  return (
    <div class="stack page">
      <Title back="#/work">
        <h1>
          <code>{task.id}</code> {task.name}
        </h1>
        <Status status={task.status} />
      </Title>
      <p class="row faint">
        {task.order && <a href={`#/work/${task.order}`}>{task.order}</a>}
        {task.assignee && <a href={`#/team/${task.assignee}`}>{task.assignee}</a>}
        <span>
          L{task.bloom} {task.model}
        </span>
        {task.unreviewed && <b>{t("unreviewed")}</b>}
      </p>
      <p class="card text">{task.description}</p>
      <Lines title={t("acceptance")} lines={task.acceptance} />
      <Lines title={t("amendments")} lines={task.amendments} />
      <Steering id={task.id} status={task.status} />
      {task.feedback && task.status !== "done" && <Lines title={t("feedback")} lines={[task.feedback]} />}
      {task.report && (
        <Section title={`${t("report")} · ${task.report.by}`}>
          <Markdown nodes={report} />
        </Section>
      )}
      <Lines
        title={t("attachments")}
        lines={task.report?.attachments?.map((path) => path.split("/").pop() ?? path)}
      />
      <Lines title={t("reviews")} lines={reviews} />
      {task.evidence && (
        <Section title={t("checks")}>
          <p class="card text">{task.evidence.summary.split("\n")[0]}</p>
        </Section>
      )}
      <Diff id={task.id} version={task.history.length} />
      <Section title={t("timeline")}>
        <Timeline tasks={[task]} />
      </Section>
    </div>
  );
}
