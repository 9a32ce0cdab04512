// Conveniences only: every page works without them.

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
  button.addEventListener("click", async (event) => {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(button.form));
    if (button.name) body.set(button.name, button.value);
    button.disabled = true;
    show("", "Testing…");
    try {
      const result = await (await fetch(button.formAction, { method: "POST", body })).json();
      show(result.status === "ok" ? "success" : "error", result.detail);
    } catch {
      show("error", "The hub does not answer.");
    }
    button.disabled = false;
  });
}
