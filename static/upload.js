// Drag and drop, a progress bar, and errors beside their field without losing the other file.
(() => {
  const form = document.querySelector("[data-upload]");
  if (!form) return;
  const inputs = [...form.querySelectorAll("input[type=file]")];
  const [button, progress, status] = ["button", "progress", "[data-progress]"].map((part) => form.querySelector(part));

  function showErrors(name, causes) {
    const list = Object.assign(document.createElement("ul"), { className: "errorlist" });
    list.append(...causes.map((cause) => Object.assign(document.createElement("li"), { textContent: cause })));
    form.querySelector(`[data-errors="${name}"]`).replaceChildren(...(causes.length ? [list] : []));
    const input = name && form.elements[name];
    if (!input) return;
    input.ariaInvalid = causes.length > 0;
    // A browser will not send a file that changed after it was chosen, so the mended one must be chosen again.
    if (causes.length && input.type === "file") input.value = "";
  }

  // A site that refuses a huge upload early hangs up, and the browser would not show why.
  function checkSize(input) {
    const limit = Number(input.dataset.limit);
    const file = input.files[0];
    showErrors(input.name, file?.size > limit ? [`${file.name} is too large: the limit is ${Math.floor(limit / 1e6)} MB.`] : []);
  }

  function setBusy(busy) {
    button.disabled = busy;
    progress.hidden = !busy;
    status.textContent = busy ? "Uploading…" : "";
  }

  function showRefusal(page) {
    const causesIn = (selector) => [...(page?.querySelectorAll(selector) ?? [])].map((item) => item.textContent);
    for (const box of form.querySelectorAll("[data-errors]")) {
      showErrors(box.dataset.errors, causesIn(`[data-errors="${box.dataset.errors}"] li`));
    }
    if (!form.querySelector(".errorlist")) {
      const stated = causesIn(".empty > p:not(:last-child)");
      showErrors("", stated.length ? stated : ["The upload did not get through. Choose the files and send them again; a repeat does no harm."]);
    }
    setBusy(false);
    status.textContent = "Not accepted. Nothing was replaced.";
    form.querySelector("[aria-invalid=true]")?.focus();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const request = new XMLHttpRequest();
    request.open("POST", location.href);
    request.responseType = "document";
    request.upload.onprogress = ({ loaded, total }) => { progress.value = loaded / total; };
    request.upload.onload = () => { progress.removeAttribute("value"); status.textContent = "Checking the files…"; };
    request.onloadend = () => (request.status === 200 ? location.assign(request.responseURL) : showRefusal(request.response));
    request.send(new FormData(form));
    setBusy(true);
  });
  addEventListener("pageshow", () => setBusy(false));

  for (const input of inputs) input.addEventListener("change", () => checkSize(input));
  const highlight = (on) => inputs.forEach((input) => input.classList.toggle("dragging", on));
  document.addEventListener("dragover", (event) => { event.preventDefault(); highlight(true); });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    for (const file of event.dataTransfer.files) {
      const input = form.elements[/\.(pdf|docx?)$/i.test(file.name) ? "description" : "result"];
      const chosen = new DataTransfer();
      chosen.items.add(file);
      input.files = chosen.files;
      checkSize(input);
    }
  });
})();
