// Conveniences only: every page works without them, so their buttons start hidden.

for (const button of document.querySelectorAll("button[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard does not exist on plain HTTP.
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
}

for (const button of document.querySelectorAll("button[data-test]")) {
  const output = document.getElementById(button.getAttribute("aria-controls"));
  const show = (kind, text) => Object.assign(output, { className: `alert ${kind}`, textContent: text });
  button.hidden = false;
  button.addEventListener("click", async () => {
    const body = new URLSearchParams(new FormData(button.form));
    button.disabled = true;
    show("", "Testing…");
    try {
      const result = await (await fetch(button.dataset.test, { method: "POST", body })).json();
      show(result.status === "ok" ? "success" : "error", result.detail);
    } catch {
      show("error", "The hub does not answer.");
    }
    button.disabled = false;
  });
}
