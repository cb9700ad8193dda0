// A TCP relay between the browser and the server, which a test can pull out and plug in again.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";

export async function cable(link: string) {
  const url = new URL(link);
  const port = Number(url.port);
  const open = new Set<Socket>();
  let plugged = true;
  const server = createServer((near) => {
    if (!plugged) return near.destroy();
    open.add(near);
    pipeline(near, connect(port, url.hostname), near, () => open.delete(near));
  });
  await once(server.listen(0, url.hostname).unref(), "listening");
  url.port = String((server.address() as AddressInfo).port);
  const plug = (now: boolean) => {
    plugged = now;
    if (!plugged) for (const socket of open) socket.destroy();
  };
  return { link: url.href, plug };
}
