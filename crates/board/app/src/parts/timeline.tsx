import type { Task } from "../types.ts";
import { statusWord } from "../words.ts";
import { Status } from "./basics.tsx";

const ENDED = ["done", "failed", "cancelled"];

/** One bar a task, coloured by the statuses that it went through. */
export function Timeline({ tasks }: { tasks: Task[] }) {
  const times = tasks.flatMap((task) => task.history.map((step) => Date.parse(step.at)));
  const start = times.reduce((a, b) => Math.min(a, b), Date.now());
  const end = tasks.every((task) => ENDED.includes(task.status))
    ? times.reduce((a, b) => Math.max(a, b), start)
    : Date.now();
  const percent = (time: number) => `${(100 * time) / Math.max(end - start, 1)}%`;
  const clock = (time: number) => new Date(time).toLocaleTimeString(document.documentElement.lang);
  const seen = new Set(tasks.flatMap((task) => task.history.map((step) => step.status)));
  return (
    <div class="card timeline">
      {tasks.map((task) => (
        <a key={task.id} href={`#/work/${task.id}`}>
          <span class="clip">
            <code>{task.id}</code> {task.name}
          </span>
          <span class="track">
            {task.history.map((step, place) => {
              const [from, next] = [Date.parse(step.at), task.history[place + 1]];
              const to = ENDED.includes(step.status) ? from : next ? Date.parse(next.at) : end;
              const style = { left: percent(from - start), width: percent(to - from) };
              return (
                <i
                  key={place}
                  data-status={step.status}
                  style={style}
                  title={`${clock(from)} ${statusWord(step.status)}`}
                />
              );
            })}
          </span>
        </a>
      ))}
      <p class="spread faint axis">
        <span>{clock(start)}</span>
        <span>{clock(end)}</span>
      </p>
      <p class="row">
        {[...seen].map((status) => (
          <Status key={status} status={status} />
        ))}
      </p>
    </div>
  );
}
