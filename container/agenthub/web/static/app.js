// Fills the dashboard's frame with the section that its address names.

import { fill, load } from "./kit.js";

const view = document.getElementById("view");
fill(view, load(async (reload) => (await import(`./pages/${view.dataset.section}.js`)).default(reload)));

document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
