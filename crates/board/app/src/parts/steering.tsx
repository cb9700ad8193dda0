import { verb } from "../api.ts";
import { useAction } from "../hooks.ts";
import { t } from "../words.ts";
import { Problem } from "./basics.tsx";
import { Composer } from "./composer.tsx";

/** The changes of mind that an order's or a task's status allows. */
export function Steering({ id, status }: { id: string; status: string }) {
  const { busy, error, run } = useAction();
  if (status === "done") return null;
  const ended = status === "failed" || status === "cancelled";
  const names = ended
    ? (["retry"] as const)
    : ([status === "paused" ? "resume" : "pause", "cancel"] as const);
  const steer = (name: string) => (name !== "cancel" || confirm(t("sure"))) && run(() => verb(name, { id }));
  return (
    <div class="steering">
      {!ended && (
        <Composer
          hint={t("amend")}
          action={t("send")}
          onSend={(text, key) => verb("amend", { id, text }, key)}
        />
      )}
      {names.map((name) => (
        <button key={name} type="button" disabled={busy} onClick={() => steer(name)}>
          {t(name)}
        </button>
      ))}
      <Problem error={error} />
    </div>
  );
}
