// Every call to the server, with the token that pairs this device.

const TOKEN = "shogun.token";
const RETRY_MS = 1000;
/** The server speaks at least every 15 s, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;

/** Keeps the token of a pairing link, and says whether there was one. */
export function pair(link: string): boolean {
  const token = /token=([\w-]+)/.exec(link)?.[1];
  if (token) localStorage.setItem(TOKEN, token);
  return token !== undefined;
}

export function isPaired(): boolean {
  return localStorage.getItem(TOKEN) !== null;
}

export async function unpair(): Promise<void> {
  await request("token", { method: "DELETE" });
  forget();
}

function forget(): void {
  localStorage.removeItem(TOKEN);
  location.reload();
}

async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { ...init.headers, Authorization: `Bearer ${localStorage.getItem(TOKEN)}` };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (response.status === 401) forget();
  if (!response.ok) {
    const error = await response.json().catch(() => ({ message: response.statusText }));
    throw new Error([error.message, error.hint].filter(Boolean).join(" — "));
  }
  return response;
}

export async function get<T>(path: string): Promise<T> {
  return (await request(path)).json();
}

export async function post<T>(path: string, body: unknown, key?: string): Promise<T> {
  const headers = { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }) };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** With a key, trying again after a lost reply changes nothing twice. */
export function verb<T>(name: string, args: object, key?: string): Promise<T> {
  return post("verb", { [name]: args }, key);
}

export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export async function upload(image: Blob, note: string): Promise<void> {
  await request(`upload?note=${encodeURIComponent(note)}`, { method: "POST", body: image });
}

/** Follows a stream of server-sent events across reconnects, until the returned function is called. */
export function follow<T>(path: string, onData: (data: T) => void, onLive?: (live: boolean) => void) {
  let stopped = false;
  let connection = new AbortController();
  const reconnect = () => connection.abort();

  async function listen(): Promise<void> {
    connection = new AbortController();
    const response = await request(path, { signal: connection.signal });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let pending = "";
    while (reader) {
      const watchdog = setTimeout(reconnect, SILENCE_MS);
      const { value } = await reader.read().finally(() => clearTimeout(watchdog));
      if (value === undefined) return;
      onLive?.(true);
      const lines = (pending + value).split("\n");
      pending = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data:")) onData(JSON.parse(line.slice(5)));
    }
  }

  (async () => {
    while (!stopped) {
      // Each connection starts with the whole state, so a failure needs no more than another try.
      await listen().catch(() => {});
      if (!stopped) onLive?.(false);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  })();
  addEventListener("offline", reconnect);
  return () => {
    stopped = true;
    removeEventListener("offline", reconnect);
    reconnect();
  };
}
