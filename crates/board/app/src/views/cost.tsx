import { useFetched } from "../hooks.ts";
import { Problem, Section } from "../parts/basics.tsx";
import type { Board, Cost, Grouping, Spend } from "../types.ts";
import { t } from "../words.ts";

const GROUPINGS: Grouping[] = ["day", "agent", "model", "order"];
/** A chart shows this many of its latest or largest rows. */
const ROWS = 14;
const WARNING = 0.8;

interface Row {
  label: string;
  figure: string;
  share: number;
}

function local(value: number | Date, options: Intl.NumberFormatOptions & Intl.DateTimeFormatOptions): string {
  return value.toLocaleString(document.documentElement.lang, options);
}

function tokens({ tokens }: Spend): string {
  return local(tokens, { notation: "compact", maximumFractionDigits: 1 });
}

function money({ usd }: Spend): string {
  return usd === null ? t("unknownPrice") : `$${usd.toFixed(2)}`;
}

function limitRow({ cli, minutes, used_percent, resets_at }: Cost["limits"][number]): Row {
  const [count, unit] = minutes < 1440 ? [minutes / 60, "hour"] : [minutes / 1440, "day"];
  const resets =
    resets_at && local(new Date(resets_at), { weekday: "short", hour: "numeric", minute: "numeric" });
  return {
    label: `${cli} · ${local(count, { style: "unit", unit, unitDisplay: "long" })}`,
    figure: `${Math.round(used_percent)}%${resets ? ` · ${t("resets")} ${resets}` : ""}`,
    share: used_percent / 100,
  };
}

function spendRows(cost: Cost, by: Grouping): Row[] {
  const all = cost[`by_${by}`];
  const rows = by === "day" ? all.slice(-ROWS) : all.toSorted((a, b) => b.tokens - a.tokens).slice(0, ROWS);
  const most = Math.max(1, ...rows.map((row) => row.tokens));
  return rows.map((row) => ({
    label: row.name ?? "—",
    figure: `${tokens(row)} · ${money(row)}`,
    share: row.tokens / most,
  }));
}

export function CostView({ board }: { board: Board }) {
  const { data, error } = useFetched<Cost>("cost", board);
  if (!data) return <Problem error={error} />;
  const budgets = data.budgets.map(({ scope, share, used, limit }) => ({
    label: scope === "day" ? t("today") : scope,
    figure: `${used} / ${limit}`,
    share,
  }));
  return (
    <div class="stack page">
      <p class="card totals">
        <span>
          <b>{money(data.total)}</b>{" "}
          {data.api_equivalent && <small class="faint">{t("apiEquivalent")}</small>}
        </span>
        <span>
          <b>{tokens(data.total)}</b> <small class="faint">{t("tokens")}</small>
        </span>
      </p>
      <div class="charts">
        <Chart gauge title={t("limits")} rows={data.limits.map(limitRow)} />
        <Chart gauge title={t("kind.budget")} rows={budgets} />
        {GROUPINGS.map((by) => (
          <Chart key={by} title={t(`by.${by}`)} rows={spendRows(data, by)} />
        ))}
      </div>
      {data.total.tokens === 0 && <p class="card faint">{t("noCost")}</p>}
    </div>
  );
}

/** Bars that compare rows, or as a gauge show how near each is to its limit. */
function Chart({ title, rows, gauge }: { title: string; rows: Row[]; gauge?: boolean }) {
  if (rows.length === 0) return null;
  const tone = (share: number) => (gauge ? (share < WARNING ? "done" : "failed") : "busy");
  return (
    <Section title={title}>
      <div class="card bars">
        {rows.map(({ label, figure, share }) => (
          <label key={label} class="bar">
            <span class="clip">{label}</span>
            <small class="faint">{figure}</small>
            <progress data-status={tone(share)} value={share} />
          </label>
        ))}
      </div>
    </Section>
  );
}
