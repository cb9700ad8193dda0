import { useRef } from "preact/hooks";
import { post } from "../api.ts";
import { useAction, useScreens } from "../hooks.ts";
import { Problem, Status, Title } from "../parts/basics.tsx";
import { Composer } from "../parts/composer.tsx";
import { useImageSender } from "../parts/image.tsx";
import { ScreenText } from "../parts/screen.tsx";
import type { Board } from "../types.ts";
import { t } from "../words.ts";

/** Labels, and the keys as tmux names them. */
const KEYS = {
  Esc: "Escape",
  Tab: "Tab",
  "Ctrl-C": "C-c",
  "←": "Left",
  "↓": "Down",
  "↑": "Up",
  "→": "Right",
  "⌫": "BSpace",
  "⏎": "Enter",
};

export function Grid({ board }: { board: Board }) {
  const screens = useScreens();
  return (
    <div class="grid">
      {board.agents.map((agent) => (
        <a key={agent.id} class="card tile" href={`#/team/${agent.id}`} aria-label={agent.name}>
          <span class="spread">
            <span class="clip">
              <b>{agent.name}</b> <small class="faint">{agent.task_name ?? agent.model}</small>
            </span>
            <Status status={agent.state} />
          </span>
          <div class="screen">
            <ScreenText screen={screens[agent.id]} />
          </div>
        </a>
      ))}
    </div>
  );
}

export function Terminal({ board, id, back }: { board: Board; id?: string; back?: string }) {
  const screens = useScreens(id);
  const image = useImageSender();
  const { error, run } = useAction();
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const agent = board.agents.find((agent) => agent.id === id);
  if (!agent) return <Problem error={t("noScreen")} />;

  // One request at a time, or a quick ↓ and Enter could arrive the other way round.
  const type = (key: string, text = "") => {
    const sent = sending.current.then(() => post(`panes/${agent.id}`, { text, keys: [key] }));
    sending.current = sent.catch(() => {});
    return sent;
  };
  return (
    <div class="terminal">
      <Title back={back}>
        <h1 class="clip">
          {agent.name} <small class="faint">{agent.task_name ?? agent.model}</small>
        </h1>
        <Status status={agent.state} />
      </Title>
      <div class="screen full">
        <ScreenText screen={screens[agent.id]} />
      </div>
      <div class="keys">
        {Object.entries(KEYS).map(([label, key]) => (
          <button key={key} type="button" title={key} onClick={() => run(() => type(key))}>
            {label}
          </button>
        ))}
      </div>
      <Problem error={error} />
      <Composer
        hint={t("typeHere")}
        action={t("send")}
        dictation={board.locale}
        onSend={(text) => type("Enter", text)}
      >
        {agent.id === board.commander && image.button}
      </Composer>
      {image.dialog}
    </div>
  );
}
