// Gives each [data-copy] table a button that copies it plainly: as a table for a word processor, and as text for a spreadsheet.
(() => {
  // A spreadsheet would run a name that starts like a formula.
  function textOf(cell) {
    const text = cell.textContent.replace(/\s+/g, " ").trim();
    return /^[=+\-@]/.test(text) ? `'${text}` : text;
  }

  function plainly(table) {
    const copy = Object.assign(document.createElement("table"), { border: "1" });
    copy.style.borderCollapse = "collapse";
    const plainCell = (cell) => Object.assign(document.createElement(cell.tagName), { textContent: textOf(cell), colSpan: cell.colSpan });
    for (const row of table.rows) copy.insertRow().append(...[...row.cells].map(plainCell));
    const lines = [...table.rows].map((row) => [...row.cells].map(textOf).join("\t"));
    return { html: copy.outerHTML, text: lines.join("\n") };
  }

  for (const box of document.querySelectorAll("[data-copy]")) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Copy table" });
    button.addEventListener("click", () => {
      const { html, text } = plainly(box.querySelector("table"));
      const fill = (event) => {
        event.clipboardData.setData("text/html", html);
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      // The newer clipboard interface works only over HTTPS.
      document.addEventListener("copy", fill);
      button.textContent = document.execCommand("copy") ? "Copied" : "It could not be copied";
      document.removeEventListener("copy", fill);
      setTimeout(() => { button.textContent = "Copy table"; }, 2000);
    });
    const line = Object.assign(document.createElement("p"), { className: "row saves" });
    const hint = Object.assign(document.createElement("span"), { className: "quiet", textContent: "Slide the table sideways for the rest." });
    new ResizeObserver(() => { hint.hidden = box.scrollWidth <= box.clientWidth; }).observe(box);
    line.append(button, hint);
    box.after(line);
  }
})();
