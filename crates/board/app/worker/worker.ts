// Receives what the phone's share menu sends. It holds no token: it parks the image, and the page
// uploads it once the person has agreed.
declare const self: ServiceWorkerGlobalScope;

async function park(request: Request): Promise<Response> {
  const image = (await request.formData()).get("image");
  if (image instanceof File) {
    await (await caches.open("shared")).put("/shared-image", new Response(image));
  }
  return Response.redirect("/", 303);
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "POST" && new URL(event.request.url).pathname === "/share") {
    event.respondWith(park(event.request));
  }
});

export {};
