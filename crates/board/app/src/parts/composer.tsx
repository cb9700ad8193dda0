import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { newKey } from "../api.ts";
import { useAction } from "../hooks.ts";
import { t } from "../words.ts";
import { Problem } from "./basics.tsx";
import { Icon } from "./icon.tsx";

interface Props {
  hint: string;
  action: string;
  /** The key stays the same while the text does, so that a second try is harmless. */
  onSend: (text: string, key: string) => Promise<unknown>;
  /** Several lines, sent with Ctrl-Enter; otherwise Enter sends. */
  tall?: boolean;
  allowEmpty?: boolean;
  /** The language to take dictation in. */
  dictation?: string;
  children?: ComponentChildren;
}

/** A text box that keeps its text until the server has it. */
export function Composer({ hint, action, onSend, tall, allowEmpty, dictation, children }: Props) {
  const [draft, setDraft] = useState({ text: "", key: newKey() });
  const { busy, error, run } = useAction();
  const edit = (text: string) => setDraft({ text, key: newKey() });
  const ready = !busy && (allowEmpty || draft.text.trim() !== "");

  async function submit(event: Event) {
    event.preventDefault();
    if (ready && (await run(() => onSend(draft.text, draft.key)))) {
      setDraft((now) => (now.key === draft.key ? { text: "", key: newKey() } : now));
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    // Enter also confirms a Japanese or Thai input method's candidate; Safari says so by key code alone.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    if (tall ? event.ctrlKey || event.metaKey : !event.shiftKey) submit(event);
  }

  const append = (heard: string) =>
    setDraft(({ text }) => ({ text: `${text} ${heard}`.trim(), key: newKey() }));
  return (
    <form class={tall ? "composer tall" : "composer"} onSubmit={submit}>
      <textarea
        rows={tall ? 3 : 1}
        aria-label={hint}
        placeholder={hint}
        value={draft.text}
        onInput={(event) => edit(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {dictation && <Dictation language={dictation} onHeard={append} />}
      {children}
      <button type="submit" class={tall ? "primary" : undefined} disabled={!ready}>
        {action}
      </button>
      <Problem error={error} />
    </form>
  );
}

interface Recognition {
  lang: string;
  start(): void;
  stop(): void;
  onresult: (event: { results: SpeechRecognitionResultList }) => void;
  onend: () => void;
}

function Dictation({ language, onHeard }: { language: string; onHeard: (text: string) => void }) {
  const running = useRef<Recognition | null>(null);
  const [listening, setListening] = useState(false);
  const offered = window as unknown as Record<string, (new () => Recognition) | undefined>;
  const Recogniser = offered.SpeechRecognition ?? offered.webkitSpeechRecognition;
  if (!Recogniser) return null;

  const toggle = () => {
    if (listening) return running.current?.stop();
    running.current = Object.assign(new Recogniser(), { lang: language, onend: () => setListening(false) });
    running.current.onresult = ({ results }) => onHeard(results[0]?.[0]?.transcript ?? "");
    running.current.start();
    setListening(true);
  };
  return (
    <button type="button" class="round" aria-label={t("dictate")} aria-pressed={listening} onClick={toggle}>
      <Icon name="microphone" />
    </button>
  );
}
