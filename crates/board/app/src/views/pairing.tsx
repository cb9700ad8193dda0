import { pair } from "../api.ts";
import { Composer } from "../parts/composer.tsx";
import { t } from "../words.ts";

export function Pairing() {
  async function accept(link: string) {
    if (!pair(link)) throw new Error(t("pairText"));
    location.replace("/");
  }
  return (
    <main class="pairing">
      <img src="/icon.svg" alt="" />
      <h1>{t("pairTitle")}</h1>
      <p class="faint">{t("pairText")}</p>
      <Composer hint="…/#token=…" action={t("pair")} onSend={accept} />
    </main>
  );
}
