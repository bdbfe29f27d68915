// The browser's half of forms.py. Every message holds all the fields as they stand at that moment,
// so Python never acts on an older value, however busy the kernel is.

function render({ model, el }) {
  const form = document.createElement("form");
  form.className = "react-form";
  form.autocomplete = "off";
  form.innerHTML = model.get("layout_html");
  el.append(form);

  const output = form.querySelector(".react-output");
  const draw = () => (output.innerHTML = model.get("output"));
  model.on("change:output", draw);
  draw();

  let unanswered = 0;
  const count = (change) => form.setAttribute("aria-busy", (unanswered = Math.max(0, unanswered + change)) > 0);
  model.on("msg:custom", () => count(-1));

  function send(button) {
    model.send(Object.fromEntries(new FormData(form, button)));
    count(+1);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(event.submitter);
    // What has been sent is gone from the box, so a second Enter or click cannot send it again.
    if (!event.submitter.matches(".react-main")) return;
    for (const box of form.querySelectorAll("[data-after-sending]")) box.value = box.dataset.afterSending;
  });

  form.addEventListener("input", ({ target }) => {
    if (target.dataset.fills) form.elements[target.dataset.fills].value = target.value;
    if ("ticksAll" in target.dataset) for (const box of form.querySelectorAll("[type=checkbox]")) box.checked = true;
    if (model.get("live")) send();
  });

  // To Jupyter, a letter pressed on a menu or a button is a command: D twice deletes the cell.
  // It still gets Escape, the likes of Ctrl+S, and Shift+Enter outside a text box.
  form.addEventListener("keydown", (event) => {
    const runsCell = event.shiftKey && event.key === "Enter" && !event.target.matches(":read-write");
    if (!(runsCell || event.ctrlKey || event.metaKey || event.key === "Escape")) event.stopPropagation();
  });
}

export default { render };
