// Drag and drop, a progress bar, and errors beside their field without losing the other file.
(() => {
  const form = document.querySelector("[data-upload]");
  if (!form) return;
  const inputs = [...form.querySelectorAll("input[type=file]")];
  const [progress, status, checked] = ["progress", "[data-progress]", "[data-checked]"].map((part) => form.querySelector(part));

  function showErrors(name, causes) {
    const list = Object.assign(document.createElement("ul"), { className: "errorlist" });
    list.append(...causes.map((cause) => Object.assign(document.createElement("li"), { textContent: cause })));
    form.querySelector(`[data-errors="${name}"]`).replaceChildren(...(causes.length ? [list] : []));
    if (name && form.elements[name]) form.elements[name].ariaInvalid = causes.length > 0;
  }

  // A site that refuses a huge upload early hangs up, and the browser would not show why.
  function checkSize(input) {
    const limit = Number(input.dataset.limit);
    const file = input.files[0];
    const tooLarge = file?.size > limit;
    showErrors(input.name, tooLarge ? [`${file.name} is too large: the limit is ${Math.floor(limit / 1e6)} MB.`] : []);
    if (tooLarge) input.value = "";
    checked.replaceChildren();
  }

  function setBusy(busy) {
    for (const button of form.querySelectorAll("button")) button.disabled = busy;
    progress.hidden = !busy;
    status.textContent = busy ? "Sending…" : "";
  }

  // Gives whether the site named any cause.
  function showCauses(page) {
    const causesIn = (selector) => [...(page?.querySelectorAll(selector) ?? [])].map((item) => item.textContent);
    for (const box of form.querySelectorAll("[data-errors]")) {
      showErrors(box.dataset.errors, causesIn(`[data-errors="${box.dataset.errors}"] li`));
    }
    if (!form.querySelector(".errorlist")) showErrors("", causesIn("[data-causes] p"));
    // A browser will not send a file that changed after it was chosen, so the mended one must be chosen again.
    for (const input of inputs) if (input.ariaInvalid === "true") input.value = "";
    return form.querySelector(".errorlist") !== null;
  }

  function showUnknownOutcome() {
    showErrors("", [
      "The site’s answer did not arrive, so this upload may or may not have been accepted. " +
        "Send it again, which does no harm, or look under ",
    ]);
    const link = Object.assign(document.createElement("a"), { href: form.dataset.history, target: "_blank" });
    link.textContent = form.dataset.historyLabel;
    form.querySelector('[data-errors=""] li').append(link, ".");
    status.textContent = "The outcome is unknown.";
  }

  function showReply(request, onlyChecks) {
    const page = request.response;
    if (request.status === 200 && page?.querySelector(".receipt")) return location.assign(request.responseURL);
    setBusy(false);
    checked.replaceChildren(...(page?.querySelector("[data-checked]")?.childNodes ?? []));
    // Only the site's own refusal shows that nothing was kept. A dropped connection or a gateway's error does not.
    const isRefusal = showCauses(page) && (request.status < 500 || request.status === 507);
    if (isRefusal) {
      status.textContent = onlyChecks ? "The check found faults." : "Not accepted. Nothing was replaced.";
      form.querySelector("[aria-invalid=true]")?.focus();
    } else if (!onlyChecks) showUnknownOutcome();
    else if (request.status !== 200) showErrors("", ["The site’s answer did not arrive. Check the files again."]);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = new FormData(form, event.submitter);
    // Signing in again in another tab changes the token, and the chosen files should not be lost to that.
    const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
    if (token) fields.set("csrfmiddlewaretoken", token[1]);
    const request = new XMLHttpRequest();
    request.open("POST", location.href);
    request.responseType = "document";
    request.upload.onprogress = ({ loaded, total }) => { progress.value = loaded / total; };
    request.upload.onload = () => { progress.removeAttribute("value"); status.textContent = "Checking the files…"; };
    request.onloadend = () => showReply(request, fields.has("check"));
    request.send(fields);
    setBusy(true);
  });
  addEventListener("pageshow", () => setBusy(false));

  // By its name if that tells; else the description, unless only the predictions are still missing.
  function inputFor(file, dropped) {
    const isResult = (each) => /\.(zip|csv|gz|7z|rar|xlsx?)$/i.test(each.name);
    const isDescription = (each) => /\.(pdf|docx?|odt|rtf|pages|txt|md|tex)$/i.test(each.name);
    if (isResult(file) || isDescription(file)) return form.elements[isResult(file) ? "result" : "description"];
    return form.elements[dropped.some(isResult) || form.elements.result.files.length ? "description" : "result"];
  }

  for (const input of inputs) input.addEventListener("change", () => checkSize(input));
  const highlight = (on) => inputs.forEach((input) => input.classList.toggle("dragging", on));
  document.addEventListener("dragover", (event) => { event.preventDefault(); highlight(true); });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    // A zip or a PDF comes last, so that no other file of the same drop takes its place.
    const isWanted = (file) => /\.(zip|pdf)$/i.test(file.name);
    const dropped = [...event.dataTransfer.files].sort((a, b) => isWanted(a) - isWanted(b));
    for (const file of dropped) {
      const input = inputFor(file, dropped);
      const chosen = new DataTransfer();
      chosen.items.add(file);
      input.files = chosen.files;
      checkSize(input);
    }
  });
})();
