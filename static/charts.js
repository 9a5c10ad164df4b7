// Draws each [data-charts] box: from the address in that attribute, or from the JSON inside it.
(() => {
  const CONFIG = {
    responsive: true,
    displaylogo: false,
    showTips: false,
    showSendToCloud: false, // its button would upload the chart's data to Plotly
    modeBarButtons: [["zoom2d", "pan2d", "autoScale2d", "resetScale2d"]],
  };
  const plotlyLoaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  const REACH = 30; // pixels from a line within which a pointer means it
  const touch = matchMedia("(pointer: coarse)");

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function themed(chart, width, colours) {
    const colour = (name) => colours?.[name] ?? getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
    const layout = structuredClone(chart.layout);
    for (const axis of [layout.xaxis, layout.yaxis]) Object.assign(axis, { gridcolor: colour("line"), ticklabelstandoff: 4 });
    const keys = chart.data.filter((trace) => trace.name && trace.showlegend !== false);
    const lines = Math.max(1, ...keys.map((trace) => trace.name.split("<br>").length));
    const legendHeight = (6 + 14 * lines) * Math.ceil(keys.length / Math.max(1, Math.floor(width / 200)));
    return {
      height: (layout.yaxis.scaleanchor && width > 480 ? 430 : 350) + legendHeight,
      margin: { l: 10, r: 16, t: 22, b: 10 },
      font: { family: getComputedStyle(document.body).fontFamily, size: width < 420 ? 11 : 12, color: colour("ink") },
      paper_bgcolor: colour("surface"),
      plot_bgcolor: colour("surface"),
      modebar: { bgcolor: "rgba(0,0,0,0)", color: colour("edge"), activecolor: colour("accent") },
      hovermode: "closest",
      hoverlabel: { namelength: -1 },
      dragmode: touch.matches ? false : "zoom", // a finger must still scroll the page
      ...layout,
      legend: { orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom", traceorder: "normal", ...layout.legend },
    };
  }

  function saveButton(chart, format) {
    const onclick = () => {
      const layout = themed(chart, 800, { ink: "#1a2430", surface: "#fff", line: "#dfe3e8" });
      const size = { width: 800, height: layout.height + 120, scale: format === "png" ? 2 : 1 };
      Plotly.downloadImage({ data: chart.data, layout }, { format, filename: chart.key, ...size });
    };
    return element("button", { type: "button", className: "link", ariaLabel: `${format.toUpperCase()} of ${chart.title}`, onclick }, format.toUpperCase());
  }

  function frame(chart, address) {
    const saves = element("p", { className: "row saves" }, saveButton(chart, "svg"), saveButton(chart, "png"));
    if (address) saves.append(element("a", { href: `${address}&csv=${chart.key}`, ariaLabel: `CSV of ${chart.title}` }, "CSV"));
    const caption = element("figcaption", {}, element("strong", {}, chart.title), element("span", { className: "quiet" }, chart.caption));
    const plot = element("div", { className: "plot" });
    const figure = element("figure", { className: "card chart" }, caption, plot, element("small", {}, chart.note), saves);
    figure.dataset.chart = chart.key;
    return figure;
  }

  // Plotly looks for the nearest point of a line, which may be far along it, and takes a tap for a double click.
  // This finds the nearest line, shows its value there, and brings out its band.
  function followPointer(plot) {
    const isBand = (trace) => trace.fill === "toself";
    if (!plot.data.some(isBand)) return;
    const usual = plot.data.map((trace) => trace.opacity);
    let pointedAt;

    function bringOut(group) {
      if (group === pointedAt) return;
      pointedAt = group;
      const drawn = [...plot.querySelectorAll(".scatterlayer .trace")];
      for (const node of drawn) {
        const { index, legendgroup } = node.__data__[0].trace;
        if (isBand(plot.data[index])) node.style.opacity = group === undefined ? usual[index] : legendgroup === group ? 1 : 0.15;
      }
    }

    function nearest(event) {
      const { xaxis, yaxis } = plot._fullLayout;
      const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
      const [left, top] = [event.clientX - area.left, event.clientY - area.top];
      let best = { distance: REACH };
      if (left < 0 || top < 0 || left > area.width || top > area.height) return best;
      for (const [curveNumber, trace] of plot.data.entries()) {
        if (trace.legendgroup === undefined || isBand(trace) || trace.visible === "legendonly") continue;
        const points = trace.x.map((x, i) => [xaxis.c2p(x ?? NaN) - left, yaxis.c2p(trace.y[i] ?? NaN) - top]);
        for (const [i, [x, y]] of points.entries()) {
          const [nextX, nextY] = (trace.mode.includes("lines") && points[i + 1]) || [x, y];
          const [dx, dy] = [nextX - x, nextY - y];
          const along = Math.min(1, Math.max(0, -(x * dx + y * dy) / (dx * dx + dy * dy) || 0));
          const distance = Math.hypot(x + along * dx, y + along * dy);
          const beyondView = nextX + left > area.width || nextY + top < 0;
          const pointNumber = i + (along > 0.5 && !beyondView ? 1 : 0);
          if (distance < best.distance) best = { distance, curveNumber, pointNumber, group: trace.legendgroup };
        }
      }
      return best;
    }

    function show(event) {
      const { curveNumber, pointNumber, group } = nearest(event);
      bringOut(group);
      if (group === undefined) Plotly.Fx.unhover(plot);
      else Plotly.Fx.hover(plot, [{ curveNumber, pointNumber }]);
    }

    plot.on("plotly_beforehover", (event) => Array.isArray(event)); // only the points chosen here
    plot.on("plotly_afterplot", () => { pointedAt = undefined; });
    plot.addEventListener("pointermove", (event) => event.pointerType === "mouse" && !event.buttons && show(event));
    plot.addEventListener("pointerup", (event) => event.pointerType !== "mouse" && setTimeout(show, 80, event));
    plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show(event));
  }

  async function draw(box) {
    const turn = (box.turn = (box.turn ?? 0) + 1);
    const address = box.dataset.charts && box.dataset.charts + chosen().map((key) => `&show=${key}`).join("");
    let charts;
    try {
      box.inline ??= box.querySelector("script")?.textContent;
      charts = address ? await (await fetch(address)).json() : JSON.parse(box.inline);
    } catch {
      return box.replaceChildren(element("p", { className: "notice" }, "The charts could not be loaded. Reload the page."));
    }
    await plotlyLoaded;
    if (turn !== box.turn) return;
    box.style.minHeight = `${box.offsetHeight}px`; // or the page would jump while it is redrawn
    box.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
    box.replaceChildren(...charts.map((chart) => frame(chart, address)));
    for (const [place, plot] of box.querySelectorAll(".plot").entries()) {
      const layout = themed(charts[place], plot.offsetWidth);
      plot.style.height = `${layout.height}px`;
      await Plotly.newPlot(plot, structuredClone(charts[place].data), layout, { ...CONFIG, doubleClick: touch.matches ? false : "reset" });
      followPointer(plot);
      await new Promise((resolve) => setTimeout(resolve)); // lets the page answer between charts
      if (turn !== box.turn) return;
    }
    box.style.minHeight = "";
  }

  // The entries ticked on a leaderboard are kept in the page's address.
  const ticks = [...document.querySelectorAll("input[name=show]")];
  const MOST_TICKED = Number(document.querySelector("[data-most-ticked]")?.dataset.mostTicked);
  const chosen = () => (ticks.length ? ["", ...ticks.filter((tick) => tick.checked).map((tick) => tick.value)] : []);
  const notice = document.querySelector("[data-tick-notice]");
  const say = (text) => notice && Object.assign(notice, { textContent: text, hidden: !text });

  // An address names teams and not uploads, so that it still works after a team has uploaded again.
  function keepTicksInAddresses() {
    const withTicks = (href) => {
      const address = new URL(href);
      address.searchParams.delete("show");
      const ticked = ticks.filter((tick) => tick.checked).map((tick) => tick.dataset.sharedAs);
      for (const name of ticked.length ? ticked : [""]) address.searchParams.append("show", name);
      return address;
    };
    history.replaceState(null, "", withTicks(location.href));
    for (const link of document.querySelectorAll("[data-keeps-ticks]")) link.href = withTicks(link.href);
  }

  const asked = new URLSearchParams(location.search).getAll("show");
  if (asked.length && ticks.length) {
    const listed = ticks.filter((tick) => asked.includes(tick.dataset.sharedAs) || asked.includes(tick.value));
    const gone = new Set(asked.filter(Boolean)).size - listed.length;
    if (listed.length || !gone) for (const tick of ticks) tick.checked = listed.slice(0, MOST_TICKED).includes(tick);
    for (const tick of listed) tick.closest("tr").classList.remove("later");
    if (gone) say(`Of the entries that this address ticks, ${gone} ${gone === 1 ? "is" : "are"} no longer on the leaderboard.`);
    keepTicksInAddresses();
  }

  function drawVisible() {
    for (const box of document.querySelectorAll("[data-charts]")) if (!box.closest("details:not([open])")) draw(box);
  }

  for (const tick of ticks) {
    tick.addEventListener("change", () => {
      const tooMany = ticks.filter((each) => each.checked).length > MOST_TICKED;
      const why = tooMany ? `At most ${MOST_TICKED} entries can be plotted. Untick one first.` : "";
      for (const each of ticks) each.setCustomValidity(each === tick ? why : "");
      say(why);
      if (tooMany) {
        tick.checked = false;
        return tick.reportValidity(); // says so beside the box, wherever in the table that is
      }
      keepTicksInAddresses();
      drawVisible();
    });
  }
  for (const fold of document.querySelectorAll("details:has([data-charts])")) {
    fold.addEventListener("toggle", () => fold.open && draw(fold.querySelector("[data-charts]")));
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawVisible);
  drawVisible();
})();
