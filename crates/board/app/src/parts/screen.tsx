import type { Run, Screen } from "../types.ts";
import { t } from "../words.ts";

function colour(value?: number | number[]): string | undefined {
  if (typeof value !== "number") return value && `rgb(${value.join(" ")})`;
  if (value < 16) return `var(--ansi-${value})`;
  if (value >= 232) return colour(Array(3).fill(8 + (value - 232) * 10));
  const steps = [36, 6, 1].map((size) => Math.floor((value - 16) / size) % 6);
  return colour(steps.map((step) => step && 55 + step * 40));
}

function Cells({ run }: { run: Run }) {
  return (
    <span class={run.marks?.join(" ")} style={{ "--fg": colour(run.fg), "--bg": colour(run.bg) }}>
      {run.text}
    </span>
  );
}

/** A pane's text in its colours. Rows are text, so they can be selected, and wrap on a phone. */
export function ScreenText({ screen }: { screen?: Screen }) {
  if (!screen?.rows.length) return <p class="blank">{t("noScreen")}</p>;
  return (
    <pre style={{ "--columns": screen.columns }}>
      {screen.rows.map((runs, row) => (
        <div key={row} class={runs.some((run) => /[─━═╌]{12}/.test(run.text)) ? "rule" : undefined}>
          {runs.map((run, place) => (
            <Cells key={place} run={run} />
          ))}
        </div>
      ))}
    </pre>
  );
}
