const [WIDTH, HEIGHT] = [1280, 720];
const FONT_SIZES = [28, 26, 24, 22, 20];

// Use the largest type in which the slide fits. If there is none, spread it over as many slides as it needs.
function fit(slide) {
  const pages = slide.querySelector(".pages");
  const count = () => Math.round(pages.scrollWidth / WIDTH);
  for (const folded of slide.querySelectorAll("details")) {
    const answer = Object.assign(document.createElement("div"), { className: "answer" });
    answer.append(...[...folded.childNodes].filter((node) => node.tagName !== "SUMMARY"));
    folded.append(answer);
    folded.open = true;
  }
  for (const size of FONT_SIZES) {
    pages.style.fontSize = `${size}px`;
    if (count() > 1) continue;
    // An output or an answer waits for the next key, so that the room can predict it.
    for (const part of pages.querySelectorAll(".input ~ .output_wrapper, .answer")) part.classList.add("fragment");
    return;
  }
  pages.classList.add("long");
  for (let page = count() - 1; page > 0; page--) {
    const more = slide.cloneNode(true);
    more.style.setProperty("--page", page);
    slide.after(more);
  }
}

// A phone would scale a slide's text down to nothing, so there the deck stays a page, as it does with no reveal.js.
addEventListener("load", () => {
  const inSpeakersView = location.search.includes("receiver");
  if (!window.Reveal || !(inSpeakersView || matchMedia("(min-width: 960px)").matches)) return;
  document.body.classList.add("show");
  document.querySelectorAll("section").forEach(fit);
  document.querySelector("main").classList.add("reveal");
  Reveal.initialize({
    width: WIDTH, height: HEIGHT, center: false, hash: true, slideNumber: "c/t", transition: "none", plugins: [RevealNotes],
  });
});
