import type { Task } from "../types.ts";
import { Status } from "./basics.tsx";

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [176, 58, 48, 12];

/** Each task's column: one right of the last task that it waits for. */
function columns(tasks: Task[]): Map<string, number> {
  const ids = new Set(tasks.map((task) => task.id));
  const placed = new Map<string, number>();
  for (let column = 0, left = tasks; left.length > 0 && column < tasks.length; column++) {
    const free = left.filter((task) => task.blocked_by.every((id) => placed.has(id) || !ids.has(id)));
    for (const task of free) placed.set(task.id, column);
    left = left.filter((task) => !placed.has(task.id));
  }
  return placed;
}

export function Graph({ tasks }: { tasks: Task[] }) {
  const filled: number[] = [];
  const places = new Map<string, { x: number; y: number }>();
  for (const [id, column] of columns(tasks)) {
    const row = filled[column] ?? 0;
    filled[column] = row + 1;
    places.set(id, { x: column * (WIDTH + GAP_X), y: row * (HEIGHT + GAP_Y) });
  }
  const width = filled.length * (WIDTH + GAP_X) - GAP_X;
  const height = Math.max(...filled) * (HEIGHT + GAP_Y) - GAP_Y;
  const edge = (fromId: string, toId: string) => {
    const [from, to] = [places.get(fromId), places.get(toId)];
    if (!from || !to) return "";
    const [x1, y1, y2] = [from.x + WIDTH, from.y + HEIGHT / 2, to.y + HEIGHT / 2];
    return `M${x1} ${y1}C${x1 + GAP_X / 2} ${y1} ${to.x - GAP_X / 2} ${y2} ${to.x} ${y2}m-6-4l6 4-6 4`;
  };
  return (
    <div class="card scrolls">
      <div class="graph" style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          <path d={tasks.flatMap((task) => task.blocked_by.map((id) => edge(id, task.id))).join("")} />
        </svg>
        {tasks.map((task) => {
          const { x = 0, y = 0 } = places.get(task.id) ?? {};
          const box = { left: `${x}px`, top: `${y}px`, width: `${WIDTH}px`, height: `${HEIGHT}px` };
          return (
            <a key={task.id} href={`#/work/${task.id}`} data-status={task.status} style={box}>
              <span class="clip">
                <code>{task.id}</code> {task.name}
              </span>
              <Status status={task.status} />
            </a>
          );
        })}
      </div>
    </div>
  );
}
