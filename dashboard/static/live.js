// Keeps the page's #live part up to date, and sends what its buttons ask for.
const EVERY_MS = 2000;
const trouble = document.getElementById("trouble");
const sound = document.getElementById("sound");
let shown = document.getElementById("live")?.cloneNode(true);
let heardAt = new Date();
let refusedUntil = 0;

function say(problem) {
  trouble.hidden = !problem;
  trouble.textContent = problem ?? "";
}

export async function post(path, body) {
  try {
    const headers = { "content-type": "application/json", "x-nightporter": "1" };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error((await response.json()).detail);
    return true;
  } catch (error) {
    refusedUntil = Date.now() + 8000;
    say(`That was not done. ${error.message}`);
    return false;
  }
}

// Only what has changed is replaced, so that a clip goes on playing and the focus stays where it is.
function patch(element, before, after) {
  if (before.isEqualNode(after)) return;
  const [olds, news] = [before, after].map((it) => [...it.childNodes]);
  const isSameShape = olds.length === news.length && before.cloneNode().isEqualNode(after.cloneNode());
  if (isSameShape && olds.length) [...element.childNodes].forEach((child, i) => patch(child, olds[i], news[i]));
  else element.replaceWith(after.cloneNode(true));
}

function beep() {
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 880 });
  tone.connect(audio.destination);
  tone.onended = () => audio.close();
  tone.start();
  tone.stop(audio.currentTime + 0.4);
}

async function refresh() {
  try {
    const response = await fetch(shown ? location.href : "/api/status", { signal: AbortSignal.timeout(6000) });
    if (response.status === 401) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById("live");
    if (shown && fresh) {
      const isNews = [...fresh.querySelectorAll(".waiting")].some((it) => !shown.querySelector(`#${it.id}.waiting`));
      const focused = document.activeElement?.id;
      if (isNews && sound?.checked) beep();
      patch(document.getElementById("live"), shown, fresh);
      if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
      [shown, document.title] = [fresh, page.title];
    }
    for (const image of document.querySelectorAll("img[data-fresh]")) {
      const url = new URL(image.src);
      url.searchParams.set("at", Math.floor(Date.now() / 6000));
      if (image.src !== url.href) image.src = url.href;
    }
    heardAt = new Date();
    if (Date.now() > refusedUntil) say(null);
  } catch {
    say(`No connection since ${heardAt.toLocaleTimeString()}. This page may be out of date.`);
  }
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button[data-post]");
  if (button && (await post(button.dataset.post, JSON.parse(button.dataset.body ?? "{}")))) refresh();
});
document.addEventListener("submit", async (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  if (await post(event.target.dataset.post, Object.fromEntries(new FormData(event.target)))) refresh();
});

// A picture or clip that fails gives way to the words behind it.
const isMedia = (it) => it.matches?.(".frame > *");
document.addEventListener("error", ({ target }) => isMedia(target) && (target.style.opacity = 0), true);
document.addEventListener("load", ({ target }) => isMedia(target) && (target.style.opacity = 1), true);
for (const it of document.querySelectorAll(".frame > *")) {
  if (it.error || (it.complete && it.currentSrc && !it.naturalWidth)) it.style.opacity = 0;
}
if (sound) {
  sound.checked = localStorage.sound === "on";
  sound.onchange = () => (localStorage.sound = sound.checked ? (beep(), "on") : "off");
}
(async () => {
  for (;;) await new Promise((done) => setTimeout(done, EVERY_MS)).then(refresh);
})();
