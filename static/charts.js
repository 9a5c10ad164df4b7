// Draws each [data-charts] box: from the address in that attribute, or from the JSON inside it.
(() => {
  const CONFIG = {
    responsive: true,
    displaylogo: false,
    showSendToCloud: false, // its button would upload the chart's data to Plotly
    modeBarButtons: [["zoom2d", "pan2d", "autoScale2d", "resetScale2d"]],
  };
  const plotlyLoaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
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
    const keys = chart.data.filter((trace) => trace.name && trace.showlegend !== false).length;
    return {
      height: (layout.yaxis.scaleanchor && width > 480 ? 430 : 350) + 20 * Math.ceil(keys / Math.max(1, Math.floor(width / 200))),
      margin: { l: 10, r: 16, t: 22, b: 10 },
      font: { family: getComputedStyle(document.body).fontFamily, size: width < 420 ? 11 : 12, color: colour("ink") },
      paper_bgcolor: colour("surface"),
      plot_bgcolor: colour("surface"),
      modebar: { bgcolor: "rgba(0,0,0,0)", color: colour("edge"), activecolor: colour("accent") },
      legend: { orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom", traceorder: "normal" },
      hovermode: "closest",
      hoverlabel: { namelength: -1 },
      dragmode: touch.matches ? false : "zoom", // a finger must still scroll the page
      ...layout,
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
      await Plotly.newPlot(plot, structuredClone(charts[place].data), layout, CONFIG);
      await new Promise((resolve) => setTimeout(resolve)); // lets the page answer between charts
      if (turn !== box.turn) return;
    }
    box.style.minHeight = "";
  }

  // The entries ticked on a leaderboard are kept in the page's address.
  const ticks = [...document.querySelectorAll("input[name=show]")];
  const MOST_TICKED = 12;
  const chosen = () => (ticks.length ? ["", ...ticks.filter((tick) => tick.checked).map((tick) => tick.value)] : []);
  const asked = new URLSearchParams(location.search).getAll("show");
  const stillListed = ticks.filter((tick) => asked.includes(tick.value)).slice(0, MOST_TICKED);
  if (stillListed.length) for (const tick of ticks) tick.checked = stillListed.includes(tick);
  for (const tick of stillListed) tick.closest("tr").classList.remove("later");

  function drawVisible() {
    for (const box of document.querySelectorAll("[data-charts]")) if (!box.closest("details:not([open])")) draw(box);
  }

  for (const tick of ticks) {
    tick.addEventListener("change", () => {
      if (ticks.filter((each) => each.checked).length > MOST_TICKED) return (tick.checked = false);
      const address = new URL(location);
      address.searchParams.delete("show");
      for (const key of chosen().filter(Boolean)) address.searchParams.append("show", key);
      history.replaceState(null, "", address);
      drawVisible();
    });
  }
  for (const fold of document.querySelectorAll("details:has([data-charts])")) {
    fold.addEventListener("toggle", () => fold.open && draw(fold.querySelector("[data-charts]")));
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawVisible);
  drawVisible();
})();
