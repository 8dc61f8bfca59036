// Saves, restores and exports the work on a Play page. CSS computes every result, and the HTML
// holds every message. docs/roller.md describes the markup. The build removes whole-line comments.

/**
 * @typedef {Record<string, string>} Properties CSS custom properties, by name.
 * @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control
 * @typedef {{total: string, amount: number, field: string}} Addend
 * @typedef {{label: string, text: string, secret: string, addends: Addend[]}} LogEntry
 * @typedef {{seed: Properties, frozen: Properties, logIndex: number}} Roll
 *
 * @typedef {object} Work One invention, as it is stored.
 * @property {string} id
 * @property {string} campaign
 * @property {string} preset The query string that it was started from.
 * @property {number} time When it was last edited.
 * @property {string} name
 * @property {Record<string, string | boolean>} values By control key.
 * @property {Record<string, Roll>} rolls By roller id.
 * @property {LogEntry[]} log One entry per press.
 */

const DOUBLE_TAP_MS = 450;
const LINE_SELECTOR = "strong, small, .dice, .row, .line, .word, .figures > span";

/** @type {<T extends HTMLElement = HTMLElement>(selector: string, root?: ParentNode) => T[]} */
const findAll = (selector, root = document) => Array.from(root.querySelectorAll(selector));

/** @type {<T extends HTMLElement = HTMLElement>(selector: string, root?: ParentNode) => T} */
const find = (selector, root = document) => /** @type {never} */ (root.querySelector(selector));

const page = find(".play");
/** @typedef {{results: string[], live: string[]}} RollerSpec */
/** @type {{campaign: string, modulus: number, properties: string[], rollers: Record<string, RollerSpec>}} */
const config = JSON.parse(page.dataset.config ?? "");
/** @type {Control[]} */
const controls = findAll("[name]:is(textarea, input, select)", page);
const rollers = findAll(".roller", page);
/** @type {HTMLSelectElement} */
const workList = find("#saved-work");
/** @type {HTMLDetailsElement} */
const logPanel = find("#roll-log");
// The path separates campaigns and systems. Some hosts serve a page without its extension too.
const keyPrefix = `tinkerpress:${location.pathname.replace(/\.html$/, "")}:`;
const sessionKey = keyPrefix + location.search;

/** @type {Work} */
let work;
// What this tab last read from or wrote to the key of `work`.
/** @type {string | null | undefined} */
let storedJson;
// The rollers whose saved roll reads differently since a rebuild. Only the log shows those rolls.
/** @type {Set<string>} */
const outdatedIds = new Set();
let isSaved = true;
let lastPressTime = -DOUBLE_TAP_MS;
/** @type {Record<string, number>} */
let scriptValues = {};
/** @type {Record<string, number>} */
let totals = {};

// Reading the page

/** @type {(element: Element, name: string) => string} */
const readProperty = (element, name) => getComputedStyle(element).getPropertyValue(`--${name}`);

/** @type {(element: HTMLElement, properties: Record<string, string | number>) => void} */
function setProperties(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    element.style.setProperty(`--${name}`, String(value));
  }
}

// Unlike a test of layout, this also works inside a hidden element or a closed flap.
/** @type {(element: Element | null) => boolean} */
function isShown(element) {
  const wrapper = element?.closest(".when");
  return !wrapper || (readProperty(wrapper, "shown") !== "0" && isShown(wrapper.parentElement));
}

/** @type {(element: Element) => boolean} */
const isPublic = (element) => !element.closest(".secret") && isShown(element);

/** @type {(roller: Element, selector: string) => HTMLElement[]} */
const findOwn = (roller, selector) =>
  findAll(selector, roller).filter((element) => element.closest(".roller") === roller);

/** @type {(node: Node, isCsv: boolean) => string} */
function readNode(node, isCsv) {
  if (node instanceof Text) return node.data.replace(/\s+/g, " ");
  if (!(node instanceof HTMLElement) || node.matches("[hidden], .secret, .reread")) return "";
  if (node.matches(".number")) return String(Number(readProperty(node, "x")));
  if (isCsv && node.dataset.total) return String(totals[node.dataset.total] ?? 0);
  const isConditional = node.matches(".when");
  if (isConditional && readProperty(node, "shown") === "0") return "";
  const text = [...node.childNodes].map((child) => readNode(child, isCsv)).join("");
  if (node.matches(".word small")) return `(${text})`;
  if (node.matches(LINE_SELECTOR)) return `\n${text}\n`;
  return isConditional ? ` ${text} ` : text;
}

// Return the text that `element` shows, or would show if it were visible.
/** @type {(element: Element, isCsv?: boolean) => string} */
function readText(element, isCsv = false) {
  if (element.matches("[type=checkbox]:not(:checked)")) return "";
  if (element.matches("textarea, input")) return /** @type {Control} */ (element).value.trim();
  const text = [...element.childNodes].map((node) => readNode(node, isCsv)).join("");
  return text.replace(/\s+/g, (spaces) => (spaces.includes("\n") ? "\n" : " ")).trim();
}

/** @type {(roller: Element) => {text: string, secret: string}} */
function readResult(roller) {
  const [text, secret] = [".result", ".secret > div"].map((selector) =>
    findOwn(roller, selector)
      .filter(isShown)
      .map((element) => readText(element))
      .join("\n"),
  );
  return { text, secret };
}

/** @type {(control: Control) => control is HTMLInputElement & {type: "checkbox"}} */
function isCheckbox(control) {
  return control.type === "checkbox";
}

/** @type {(control: Control) => string} */
const getControlKey = (control) => `${control.closest(".roller")?.id ?? ""}/${control.name}`;

/** @type {(name: string) => string} */
const getControlValue = (name) => controls.find((control) => control.name === name)?.value ?? "";

// Give CSS the totals, word counts and typed numbers.
function updateScriptValues() {
  totals = Object.fromEntries(findAll("[data-add]").map(({ dataset }) => [dataset.add, 0]));
  for (const { total, amount, field } of work.log.flatMap((entry) => entry.addends)) {
    const sum = (totals[total] ?? 0) + amount * (field ? Number(getControlValue(field)) : 1);
    totals[total] = Number(sum.toFixed(6));
  }
  scriptValues = { scripted: 1 };
  for (const [name, sum] of Object.entries(totals)) scriptValues[`total-${name}`] = Math.round(sum);
  for (const { name, type, value, dataset, nextElementSibling } of controls) {
    if (type === "number") scriptValues[name] = Math.round(Number(value));
    if (dataset.wordCount) {
      const words = value.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
      scriptValues[dataset.wordCount] = words.length;
    }
    if (nextElementSibling?.matches(".printed-text")) nextElementSibling.textContent = value;
  }
  setProperties(page, scriptValues);
  const format = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: 2 });
  for (const element of findAll("[data-total]")) {
    element.textContent = format.format(totals[element.dataset.total ?? ""] ?? 0);
  }
}

// Rolls

// Show `roll` in `roller`, or show the roller as not yet rolled.
/** @type {(roller: HTMLElement, roll?: Roll) => void} */
function showRoll(roller, roll) {
  const thrown = find(".thrown", roller);
  thrown.style.cssText = "--ran: 0";
  if (roll) setProperties(thrown, { ...roll.seed, ran: 1, rolled: 1, stage: 2 });
  const frozen = roll?.frozen ?? {};
  // Nested rollers inherit from `thrown`, so they get the frozen results but the live inputs.
  for (const name of config.rollers[roller.dataset.name ?? ""]?.results ?? []) {
    if (name in frozen) setProperties(thrown, { [name]: frozen[name] });
  }
  for (const element of findOwn(roller, "output, .secret")) {
    element.style.cssText = "";
    element.removeAttribute("open");
    setProperties(element, frozen);
  }
}

/** @type {(roller: HTMLElement) => void} */
function clearRoller(roller) {
  for (const cleared of [roller, ...findAll(".roller", roller)]) {
    delete work.rolls[cleared.id];
    outdatedIds.delete(cleared.id);
    showRoll(cleared);
  }
}

/** @type {(roller: HTMLElement) => void} */
function playRoll(roller) {
  /** @type {Roll} */
  const roll = { seed: {}, frozen: {}, logIndex: work.log.length };
  crypto.getRandomValues(new Uint32Array(4)).forEach((value, index) => {
    roll.seed[`s${index}`] = String(value % config.modulus);
  });
  clearRoller(roller);
  showRoll(roller, roll);
  const output = find("output", roller);
  const spec = config.rollers[roller.dataset.name ?? ""];
  for (const name of spec ? [...config.properties, ...Object.keys(scriptValues)] : []) {
    if (!spec.live.includes(name)) roll.frozen[name] = readProperty(output, name);
  }
  showRoll(roller, roll);
  work.rolls[roller.id] = roll;
  const markers = findAll("[data-add], [data-clear]", output).filter(isPublic);
  /** @type {Addend[]} */
  const addends = [];
  for (const marker of markers) {
    const { add, value, times, field = "", clear } = marker.dataset;
    const amount = Number(value) * (times ? Number(readProperty(marker, times)) : 1);
    if (add) addends.push({ total: add, amount, field });
    else findAll(`#${clear}`).forEach(clearRoller);
  }
  work.log.push({ label: readText(find(".trigger", roller)), text: "", secret: "", addends });
  commitEdit();
}

// Storage

// Return what `action` returns, or undefined if storage is blocked, full or corrupt.
/** @type {<T>(action: () => T) => T | undefined} */
function tryStorage(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const createId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @type {() => Work} */
const createWork = () => ({
  id: createId(),
  campaign: config.campaign,
  preset: location.search,
  time: 0,
  name: "",
  values: {},
  rolls: {},
  log: [],
});

/** @type {() => Work[]} */
const listSavedWork = () =>
  (tryStorage(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(keyPrefix))
    .flatMap((key) => tryStorage(() => JSON.parse(localStorage[key])) ?? [])
    .sort((a, b) => b.time - a.time);

function saveWork() {
  isSaved = !!tryStorage(() => {
    const current = localStorage.getItem(keyPrefix + work.id);
    // Another tab has edited this invention, so keep both versions.
    if (current && current !== storedJson) work.id = createId();
    const json = JSON.stringify(work);
    // An invention that was never edited is not listed.
    if (work.time) localStorage.setItem(keyPrefix + work.id, json);
    storedJson = json;
    return true;
  });
  tryStorage(() => sessionStorage.setItem(sessionKey, JSON.stringify(work)));
  find("#not-saved").hidden = isSaved;
  const dates = new Intl.DateTimeFormat(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const others = listSavedWork().filter(({ id }) => id !== work.id);
  workList.length = 1;
  for (const { id, name, time } of others) {
    workList.add(new Option(`${name || workList.dataset.unnamed} · ${dates.format(time)}`, id));
  }
  workList.hidden = !others.length;
}

function commitEdit() {
  updateScriptValues();
  for (const roller of rollers) {
    const roll = work.rolls[roller.id];
    if (roll && !outdatedIds.has(roller.id))
      Object.assign(work.log[roll.logIndex], readResult(roller));
  }
  work.name = getControlValue("invention").trim();
  work.time = Date.now();
  saveWork();
  renderLog();
  showStatus("");
}

// Set `control` to its saved value, or else its preset, or else its default.
/** @type {(control: Control) => void} */
function restoreControl(control) {
  const parameters = new URLSearchParams(work.preset);
  const preset = parameters.get(control.dataset.preset ?? control.name);
  const value = work.values[getControlKey(control)] ?? preset;
  if (isCheckbox(control)) control.checked = value === null ? control.defaultChecked : !!value;
  else if (control instanceof HTMLSelectElement) {
    const options = [...control.options];
    const option = options.find((o) => o.value === value) ?? options.find((o) => o.defaultSelected);
    control.selectedIndex = option?.index ?? 0;
  } else control.value = String(value ?? control.defaultValue);
}

/** @type {(opened: Work) => void} */
function openWork(opened) {
  work = opened;
  storedJson = JSON.stringify(work);
  controls.forEach(restoreControl);
  page.style.cssText = "";
  updateScriptValues();
  for (const roller of rollers) showRoll(roller, work.rolls[roller.id]);
  outdatedIds.clear();
  for (const [id, { logIndex }] of Object.entries(work.rolls)) {
    const roller = rollers.find((element) => element.id === id);
    const result = roller && readResult(roller);
    const { text, secret } = work.log[logIndex];
    if (result?.text !== text || result.secret !== secret) outdatedIds.add(id);
  }
  for (const roller of rollers) if (outdatedIds.has(roller.id)) showRoll(roller);
  logPanel.open = outdatedIds.size > 0;
  saveWork();
  renderLog();
  showStatus("");
}

// The log and exports

function renderLog() {
  /** @type {HTMLTemplateElement} */
  const template = find("template", logPanel);
  const items = work.log.map(({ label, text, secret }) => {
    const item = document.importNode(template.content, true);
    find("b", item).textContent = label;
    find("p", item).textContent = text;
    find(".secret p", item).textContent = secret;
    find(".secret", item).hidden = !secret;
    return item;
  });
  find("ol", logPanel).replaceChildren(...items);
  logPanel.hidden = !items.length;
  find("#outdated").hidden = !outdatedIds.size;
}

/** @type {(name: string) => void} */
function showStatus(name) {
  for (const element of findAll("[data-status]")) element.hidden = element.dataset.status !== name;
}

function buildCsv() {
  /** @type {Record<string, string>} */
  const fields = { field: "value", _id: work.id, _sent: new Date().toISOString() };
  for (const element of findAll("[data-key]", page).filter(isPublic)) {
    const text = readText(element, true);
    if (text) fields[element.dataset.key ?? ""] = text;
  }
  // The apostrophe stops a spreadsheet from running the cell as a formula.
  /** @type {(cell: string) => string} */
  const quote = (cell) => `"${cell.replace(/^'*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = Object.entries(fields).map((row) => `${row.map(quote)}\r\n`);
  return `\ufeff${rows.join("")}`;
}

function buildChatText() {
  const entries = findAll("[data-label], .roller", page)
    .filter(isPublic)
    .map((element) => {
      const { label } = element.dataset;
      return label
        ? { label, text: readText(element) }
        : work.log[work.rolls[element.id]?.logIndex];
    });
  const lines = entries
    .filter((entry) => entry?.text)
    .map(({ label, text }) => {
      const separator = text.includes("\n") ? "\n" : " ";
      return `${label.replace(/[^?:]$/, "$&:")}${separator}${text}`.replaceAll("\n", "\n  ");
    });
  return [document.title, ...lines].join("\n");
}

async function sendCsv() {
  const name = (work.name.match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 50);
  const file = new File([buildCsv()], `${name || "invention"}-${work.id}.csv`, {
    type: "text/csv",
  });
  if (matchMedia("(pointer: coarse)").matches && navigator.canShare?.({ files: [file] })) {
    try {
      return await navigator.share({ files: [file] });
    } catch (error) {
      if (/** @type {Error} */ (error).name === "AbortError") return;
    }
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  showStatus("downloaded");
}

async function copyChatText() {
  /** @type {HTMLTextAreaElement} */
  const fallback = find("#chat-text");
  fallback.value = buildChatText();
  try {
    await navigator.clipboard.writeText(fallback.value);
    showStatus("copied");
  } catch {
    // A page that is served without HTTPS has no clipboard.
    showStatus("not-copied");
    fallback.focus();
    fallback.select();
  }
}

// Events

const canLeaveWork = () => isSaved || !work.time || confirm(find("#not-saved").dataset.confirm);

page.addEventListener("input", ({ target }) => {
  const control = /** @type {Control} */ (target);
  work.values[getControlKey(control)] = isCheckbox(control) ? control.checked : control.value;
  commitEdit();
});

for (const roller of rollers) {
  find(".trigger summary", roller).addEventListener("click", (event) => {
    event.preventDefault();
    // CSS already blocks a second tap on the same button. This covers keys and other buttons.
    if (event.timeStamp - lastPressTime < DOUBLE_TAP_MS) return;
    lastPressTime = event.timeStamp;
    // The default action would toggle it only after the roll was read.
    find(".trigger", roller).toggleAttribute("open");
    playRoll(roller);
  });
}

workList.addEventListener("change", () => {
  const chosen = listSavedWork().find(({ id }) => id === workList.value);
  workList.selectedIndex = 0;
  if (chosen && canLeaveWork()) openWork(chosen);
});

find("#new-work").addEventListener("click", () => canLeaveWork() && openWork(createWork()));

find("#delete-work").addEventListener("click", () => {
  if (!confirm(find("#delete-work").dataset.confirm)) return;
  tryStorage(() => localStorage.removeItem(keyPrefix + work.id));
  openWork(createWork());
});

find("#send-work").addEventListener("click", sendCsv);
find("#copy-work").addEventListener("click", copyChatText);

addEventListener("storage", ({ key, newValue }) => {
  if (newValue && key === keyPrefix + work.id) saveWork();
});

// Prefer this tab's own work, then the latest on this device.
document.documentElement.classList.add("scripted");
openWork(
  [tryStorage(() => JSON.parse(sessionStorage[sessionKey])), ...listSavedWork()].find(
    (saved) => saved?.campaign === config.campaign && ["", saved.preset].includes(location.search),
  ) ?? createWork(),
);
