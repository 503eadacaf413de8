// What the reader has chosen in each section. It is kept in the browser's history, and both the
// controls and the drawings are set from it, so they agree after Back, Forward and a reload.
// A link such as #runs?status=timeout replaces the choices of one section.

/** @type {Map<string, (choices: Object<string, string>) => void>} */
const sections = new Map();
let chosen = {};
let pendingSave;

const save = () => {
  clearTimeout(pendingSave);
  history.replaceState(chosen, "");
};

/** Notes what the reader chose. Browsers limit how often history is written, so that waits a little. */
const remember = (id, choices) => {
  chosen = { ...chosen, [id]: choices };
  clearTimeout(pendingSave);
  pendingSave = setTimeout(save, 300);
};

/** Takes the choices in an address's fragment, and returns the section that it names. */
const readFragment = (fragment) => {
  const [id, query] = fragment.slice(1).split("?");
  if (query !== undefined) chosen = { ...chosen, [id]: Object.fromEntries(new URLSearchParams(query)) };
  return id;
};

const follow = (fragment) => {
  save();
  const id = readFragment(fragment);
  history.pushState(chosen, "", fragment);
  sections.get(id)?.(chosen[id] ?? {});
  byId(id)?.scrollIntoView();
  byId(id)?.focus({ preventScroll: true });
};

const restore = () => {
  clearTimeout(pendingSave);
  const isNew = !history.state;
  chosen = history.state ?? chosen;
  const id = isNew ? readFragment(location.hash) : "";
  for (const [id, show] of sections) show(chosen[id] ?? {});
  byId(id)?.scrollIntoView();
};

/** Makes the named controls of a section's form its choices, and calls `show` when they change. */
const bindFilters = (id, show) => {
  const form = document.querySelector(`#${id} form`);
  const values = () => Object.fromEntries(new FormData(form));
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    remember(id, { ...chosen[id], ...values() });
    show(chosen[id]);
  };
  sections.set(id, (choices) => {
    for (const control of form.querySelectorAll("[name]")) control.value = choices[control.name] ?? "";
    show({ ...choices, ...values() });
  });
};

addEventListener("click", (event) => {
  const point = event.target.closest("[data-at]")?.dataset.at;
  const link = event.target.closest("a[href*='?']")?.getAttribute("href");
  if (point) follow(`#viewer?instance=${point}`);
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    follow(link);
  }
});
addEventListener("popstate", restore);
addEventListener("pageshow", restore);
addEventListener("pagehide", save);
