import { useFetched } from "../hooks.ts";
import { Problem, Section } from "../parts/basics.tsx";
import type { Board, Cost, Spend } from "../types.ts";
import { t } from "../words.ts";

function tokens({ tokens }: Spend): string {
  return tokens.toLocaleString(document.documentElement.lang, {
    notation: "compact",
    maximumFractionDigits: 1,
  });
}

function money({ dollars }: Spend): string {
  return dollars === null ? t("unknownPrice") : `$${dollars.toFixed(2)}`;
}

export function CostView({ board }: { board: Board }) {
  const { data, error } = useFetched<Cost>("cost", board);
  if (!data) return <Problem error={error} />;
  const { total, groups, limits } = data;
  return (
    <div class="stack page">
      <p class="card totals">
        <span>
          <b>{money(total)}</b> {data.api_equivalent && <small class="faint">{t("apiEquivalent")}</small>}
        </span>
        <span>
          <b>{tokens(total)}</b> <small class="faint">{t("tokens")}</small>
        </span>
      </p>
      {limits.length > 0 && <Limits limits={limits} />}
      {total.tokens === 0 && <p class="card faint">{t("noCost")}</p>}
      <div class="charts">
        {groups.map(
          ({ by, rows }) => rows.length > 0 && <Chart key={by} title={t(`by.${by}`)} rows={rows} />,
        )}
      </div>
    </div>
  );
}

function Bar(props: { label: string; figure: string; share: number; status: string }) {
  return (
    <label class="bar">
      <span class="clip">{props.label}</span>
      <small class="faint">{props.figure}</small>
      <progress data-status={props.status} value={props.share} />
    </label>
  );
}

function Limits({ limits }: { limits: Cost["limits"] }) {
  const when = (time: string) =>
    new Date(time).toLocaleString(document.documentElement.lang, {
      weekday: "short",
      hour: "numeric",
      minute: "numeric",
    });
  return (
    <Section title={t("limits")}>
      <div class="card bars">
        {limits.map(({ label, percent, resets }) => {
          const figure = `${Math.round(percent)}%${resets ? ` · ${t("resets")} ${when(resets)}` : ""}`;
          return (
            <Bar
              key={label}
              label={label}
              figure={figure}
              share={percent / 100}
              status={percent < 80 ? "done" : "failed"}
            />
          );
        })}
      </div>
    </Section>
  );
}

function Chart({ title, rows }: { title: string; rows: Spend[] }) {
  const most = Math.max(1, ...rows.map((row) => row.tokens));
  return (
    <Section title={title}>
      <div class="card bars">
        {rows.map((row) => (
          <Bar
            key={row.label}
            label={row.label}
            figure={`${tokens(row)} · ${money(row)}`}
            share={row.tokens / most}
            status="busy"
          />
        ))}
      </div>
    </Section>
  );
}
