import { useEffect, useState } from "preact/hooks";
import { follow, get } from "./api.ts";
import type { Screen } from "./types.ts";

/** The parts of the address after `#/`. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return hash.replace(/^#\/?/, "").split("/");
}

/** Fetches `path`, and again whenever `version` changes. */
export function useFetched<T>(path: string, version: unknown): { data?: T; error?: string } {
  const [state, setState] = useState<{ path: string; data?: T; error?: string }>();
  useEffect(() => {
    let current = true;
    get<T>(path).then(
      (data) => current && setState({ path, data }),
      (error: Error) => current && setState({ path, error: error.message }),
    );
    return () => {
      current = false;
    };
  }, [path, version]);
  return state?.path === path ? state : {};
}

/** The live screens of one agent, or of all. */
export function useScreens(agent?: string): Record<string, Screen> {
  const [screens, setScreens] = useState<Record<string, Screen>>({});
  useEffect(() => {
    const path = agent ? `screens?agent=${encodeURIComponent(agent)}` : "screens";
    return follow<Screen>(path, (screen) => setScreens((known) => ({ ...known, [screen.agent]: screen })));
  }, [agent]);
  return screens;
}

/** Runs what the person asked for, and keeps how it went for showing. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  async function run(action: () => Promise<unknown>): Promise<boolean> {
    setState({ busy: true });
    const error = await action().then(
      () => undefined,
      (failure: Error) => failure.message,
    );
    setState({ busy: false, error });
    return error === undefined;
  }
  return { ...state, run };
}
