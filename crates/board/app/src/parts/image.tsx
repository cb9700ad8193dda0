import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { upload } from "../api.ts";
import { t } from "../words.ts";
import { Composer } from "./composer.tsx";
import { Icon } from "./icon.tsx";

/** What the service worker parked for us from the phone's share menu. */
async function takeShared(): Promise<Blob | undefined> {
  const cache = await globalThis.caches?.open("shared");
  const image = await (await cache?.match("/shared-image"))?.blob();
  await cache?.delete("/shared-image");
  return image;
}

/** A button, and the dialog that confirms a picked, pasted or shared image for the commander. */
export function useImageSender() {
  const [image, setImage] = useState<Blob>();
  const picker = useRef<HTMLInputElement>(null);
  useEffect(() => {
    takeShared().then((shared) => shared && setImage(shared));
    const paste = (event: ClipboardEvent) => {
      const pasted = event.clipboardData?.files[0];
      if (pasted) setImage(pasted);
    };
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  }, []);

  const pick = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    setImage(currentTarget.files?.[0]);
    currentTarget.value = "";
  };
  const button = (
    <button type="button" class="round" aria-label={t("sendImage")} onClick={() => picker.current?.click()}>
      <Icon name="image" />
      <input
        ref={picker}
        type="file"
        accept="image/png,image/jpeg,image/gif,image/webp"
        hidden
        onChange={pick}
      />
    </button>
  );
  return { button, dialog: image && <Confirm image={image} onClose={() => setImage(undefined)} /> };
}

function Confirm({ image, onClose }: { image: Blob; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const preview = useMemo(() => URL.createObjectURL(image), [image]);
  useEffect(() => {
    dialog.current?.showModal();
    return () => URL.revokeObjectURL(preview);
  }, [preview]);
  const send = (note: string) => upload(image, note).then(onClose);
  return (
    <dialog ref={dialog} aria-label={t("sendImage")} onClose={onClose}>
      <img src={preview} alt="" />
      <Composer tall allowEmpty hint={t("imageNote")} action={t("send")} onSend={send}>
        <button type="button" onClick={onClose}>
          {t("close")}
        </button>
      </Composer>
    </dialog>
  );
}
