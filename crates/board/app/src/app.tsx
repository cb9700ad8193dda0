import { useEffect, useState } from "preact/hooks";
import { follow } from "./api.ts";
import { useRoute } from "./hooks.ts";
import { Problem } from "./parts/basics.tsx";
import { Icon } from "./parts/icon.tsx";
import type { Board } from "./types.ts";
import { CostView } from "./views/cost.tsx";
import { Dashboard } from "./views/dashboard.tsx";
import { Home } from "./views/home.tsx";
import { Kanban } from "./views/kanban.tsx";
import { OrderView } from "./views/order.tsx";
import { Grid, Terminal } from "./views/panes.tsx";
import { TaskView } from "./views/task.tsx";
import { learnTeamWords, speak, t } from "./words.ts";

const TABS = ["home", "terminal", "team", "work", "dashboard", "cost"] as const;

export function App() {
  const [board, setBoard] = useState<Board>();
  const [trouble, setTrouble] = useState<string>();
  const [live, setLive] = useState(true);
  const [spoken, setSpoken] = useState<string>();
  const [page, id] = useRoute();

  useEffect(() => {
    const take = (data: Board | { message: string }) => {
      setTrouble("message" in data ? data.message : undefined);
      if (!("message" in data)) setBoard(data);
    };
    return follow("events", take, setLive);
  }, []);
  const language = board && speak(board.locale);
  useEffect(() => {
    if (language && live && spoken !== language) learnTeamWords(language).then(() => setSpoken(language));
  }, [language, live, spoken]);
  const waiting = board?.decisions.length ?? 0;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${board?.name ?? ""} · Shogun`;
  }, [waiting, board?.name]);

  const tab = TABS.find((tab) => tab === page) ?? "home";
  return (
    <div class="shell">
      <header>
        <img src="/icon.svg" alt="" />
        <strong>{board?.name ?? "Shogun"}</strong>
        <output class={live ? "link live" : "link lost"}>{t(live ? "live" : "offline")}</output>
      </header>
      <nav>
        {TABS.map((name) => (
          <a key={name} href={`#/${name}`} aria-current={name === tab ? "page" : undefined}>
            <Icon name={name} />
            <span>{t(name)}</span>
            {name === "home" && waiting > 0 && <b class="badge">{waiting}</b>}
          </a>
        ))}
      </nav>
      <main key={`${tab}/${id}`}>
        <Problem error={trouble} />
        {board && spoken && <View board={board} tab={tab} id={id} />}
      </main>
    </div>
  );
}

function View({ board, tab, id }: { board: Board; tab: (typeof TABS)[number]; id?: string }) {
  switch (tab) {
    case "home":
      return <Home board={board} />;
    case "terminal":
      return <Terminal board={board} id={board.commander ?? board.agents[0]?.id} />;
    case "team":
      return id ? <Terminal board={board} id={id} back="#/team" /> : <Grid board={board} />;
    case "work":
      if (!id) return <Kanban board={board} />;
      return id.startsWith("o") ? <OrderView board={board} id={id} /> : <TaskView board={board} id={id} />;
    case "dashboard":
      return <Dashboard board={board} />;
    case "cost":
      return <CostView board={board} />;
  }
}
