// Small conveniences. Every page works without them.
(() => {
  const DATE = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  const formats = {
    minutes: new Intl.DateTimeFormat("en-GB", DATE),
    seconds: new Intl.DateTimeFormat("en-GB", { ...DATE, second: "2-digit" }),
  };

  function timeLeft(when) {
    const minutes = Math.floor((when - Date.now()) / 60000);
    if (minutes < 0) return "passed";
    if (minutes < 1) return "in under a minute";
    if (minutes >= 2880) return `in ${Math.floor(minutes / 1440)} days`;
    return minutes < 60 ? `in ${minutes} min` : `in ${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  }

  function showTimes() {
    for (const time of document.querySelectorAll("time[data-style]")) {
      const when = new Date(time.dateTime);
      const text = (formats[time.dataset.style] ?? formats.minutes).format(when);
      time.textContent = time.dataset.style === "countdown" ? `${text} (${timeLeft(when)})` : text;
    }
  }

  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  async function reloadOnceScored(address) {
    for (let wait = 100; ; wait = Math.min(wait * 1.08, 5000)) {
      const reply = await fetch(address).then((response) => response.json()).catch(() => ({}));
      if (reply.status && !["queued", "scoring"].includes(reply.status)) return location.reload();
      await pause(wait);
    }
  }

  // Swaps the cards of work in progress, and so keeps the reader's place on the page.
  async function refreshWhileRunning() {
    while (document.querySelector("[data-refresh]")) {
      await pause(1500);
      const text = await fetch(location.href).then((response) => response.text()).catch(() => "");
      const page = new DOMParser().parseFromString(text, "text/html");
      for (const card of document.querySelectorAll("[data-refresh]")) {
        const fresh = page.querySelector(`section[aria-label="${CSS.escape(card.ariaLabel)}"]`);
        if (fresh) card.replaceWith(fresh);
      }
      showTimes();
    }
  }

  const zones = document.querySelector("form:not(:has(.errorlist)) [data-own-zone]");
  const ownZone = formats.minutes.resolvedOptions().timeZone;
  if (zones && [...zones.options].some((zone) => zone.value === ownZone)) zones.value = ownZone;

  showTimes();
  setInterval(showTimes, 10000);
  refreshWhileRunning();
  const watched = document.querySelector("[data-watch]");
  if (watched) reloadOnceScored(watched.dataset.watch);
  document.querySelector("[data-show-all]")?.addEventListener("click", ({ target }) => {
    const table = document.querySelector(".long");
    table.classList.replace("long", "tall");
    table.focus();
    target.remove();
  });
  // A page can be replaced between the two clicks of a double click. The second would then press another button.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
  });
  document.addEventListener("submit", (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
})();
