import { useFetched } from "../hooks.ts";
import { t } from "../words.ts";
import { Problem, Section } from "./basics.tsx";

const LOOKS: [RegExp, string][] = [
  [/^(diff |index |--- |\+\+\+ |new file|deleted file)/, "file"],
  [/^@@/, "hunk"],
  [/^\+/, "added"],
  [/^-/, "removed"],
];

/** An order's or a task's change, if it has one. */
export function Diff({ id, version }: { id: string; version: unknown }) {
  const { data, error } = useFetched<string>(`diff/${id}`, version);
  if (!data) return <Problem error={error} />;
  return (
    <Section title={t("diff")}>
      <pre class="card diff">
        {data.split("\n").map((line, place) => (
          <div key={place} class={LOOKS.find(([pattern]) => pattern.test(line))?.[1]}>
            {line}
          </div>
        ))}
      </pre>
    </Section>
  );
}
