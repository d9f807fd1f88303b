"use strict";
const ROWS_AT_ONCE = 100;
const NEEDS_AT_ONCE = 10;
const ANSWERS_AT_ONCE = 60;
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const students = data.students.map(([name, id, score, status, remarks, diagnosis, key, knownAs, reasons, marks], position) =>
  ({name, id, score, status: status.replaceAll("_", " "), remarks, diagnosis, key, knownAs, reasons, marks, position}));

// Strings become text nodes, so nothing from a student is ever read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const aside = (...content) => make("p", {className: "aside"}, ...content);
const withCode = text => text.split(/`([^`]+)`/).map((piece, n) => n % 2 ? make("code", {}, piece) : piece);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function memoised(compute) {
  const known = new Map();
  return key => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

const unpack = memoised(id => {
  const bytes = Uint8Array.from(atob(byId(id).textContent), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
});

// Searching

const PLAIN = {ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ħ: "h", ς: "σ"};
const SPELT_OUT = {ä: "ae", ö: "oe", ü: "ue", å: "aa", ø: "oe"};

function wordsOf(text) {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase().replaceAll("'", "").match(/[a-z0-9]+/g) ?? [];
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’ʼ]/gu, "").replace(/[^ -~]/g, c => PLAIN[c] ?? c);
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function spellings(text) {
  const other = text.normalize("NFC").replace(/[äöüåø]/gi, letter => SPELT_OUT[letter.toLowerCase()]);
  return other === text ? [wordsOf(text)] : [wordsOf(text), wordsOf(other)];
}

const wordSet = memoised(text => new Set(wordsOf(text)));
const searchable = memoised(student => {
  const own = spellings(student.name);
  const names = [...own, ...[student.id, ...student.knownAs].flatMap(spellings)];
  // Canvas runs a name's parts together, and so do scripts that have no spaces.
  const unspaced = own.flatMap(words => words.length === 1 ? words : words.filter(word => /[^ -\u2e7f]/.test(word)));
  return {
    whole: names.flat(),
    starts: names.flatMap(words => words.map((_, n) => words.slice(n).join(""))),
    unspaced,
    about: wordSet([student.status, ...student.remarks, student.diagnosis, ...student.reasons].join(" ")),
  };
});

// A name matches by the start of its parts, in any order. Other text matches by whole words, and only when the query is
// not somebody's name: a student called Long is not everyone whose code took too long.
function search(query) {
  if (!query.trim()) return students;
  const ways = spellings(query).filter(words => words.length);
  const matching = test => students.filter(student => ways.some(words => words.every(word => test(searchable(student), word))));
  const inName = ({starts, unspaced}, word) =>
    starts.some(start => start.startsWith(word)) || unspaced.some(name => name.includes(word));
  if (!ways.length) return students.filter(student => student.name.includes(query.trim()));
  if (matching(({whole}, word) => whole.includes(word)).length) return matching(inName);
  return matching((student, word) => student.about.has(word) || inName(student, word));
}

// Lists

const growing = new WeakMap();

// Items are drawn on request, so that a class of any size opens at once.
function paged(items, draw, holder, atOnce) {
  const more = make("button", {className: "more"});
  function show(count) {
    while (holder.children.length > count) holder.lastChild.remove();
    for (const item of items.slice(holder.children.length, count)) holder.append(draw(item));
    more.textContent = `Show more (${items.length - holder.children.length} left)`;
    more.hidden = holder.children.length === items.length;
  }
  more.onclick = () => {
    const before = holder.children.length;
    show(before + ROWS_AT_ONCE);
    holder.children[before].querySelector("a").focus();
  };
  growing.set(more, {show, holder});
  holder.replaceChildren();
  show(atOnce);
  return more;
}

let trail = []; // The list that Previous and Next follow.

function link(student, list) {
  const href = "#" + new URLSearchParams({view: "student", who: student.key});
  return make("a", {href, dir: "auto", onclick: () => { trail = list; }}, student.name);
}

function statusOf({status, remarks}) {
  return [make("span", {className: `status ${status}`}, status), remarks.map(remark => `, ${remark}`).join("")];
}

const COLUMNS = {
  name: {label: "Student", value: s => s.name, cell: (s, list) => [link(s, list)]},
  id: {label: "Id", value: s => s.id},
  score: {label: "Score", value: s => s.score ?? ""},
  state: {label: "Status", value: s => [s.status, ...s.remarks].join(", "), cell: statusOf},
  diagnosis: {label: "Diagnosis", value: s => s.diagnosis, cell: s => withCode(s.diagnosis)},
  why: {label: "Why", value: s => s.reasons.join("\n")},
};
const IDENTITY = students.some(student => student.id) ? ["name", "id"] : ["name"];
const collator = new Intl.Collator(undefined, {numeric: true});

// `order` is a column's name, after a minus for descending. Blanks come last either way.
function sorted(list, order) {
  const value = COLUMNS[order.replace("-", "")]?.value;
  if (!value) return list;
  const sign = order.startsWith("-") ? -1 : 1;
  const compare = (a, b) => (a === "") - (b === "") || sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  return list.map(s => [value(s), s]).sort(([a], [b]) => compare(a, b)).map(([, student]) => student);
}

function table(list, {last = "diagnosis", atOnce = ROWS_AT_ONCE, order = "", onSort} = {}) {
  const names = [...IDENTITY, "score", "state", last];
  const heads = names.map(name => {
    function onclick() {
      order = order === name ? `-${name}` : name;
      fill();
      onSort?.(order);
    }
    return make("th", {className: name, scope: "col"}, make("button", {onclick}, COLUMNS[name].label));
  });
  const body = make("tbody", {});
  const whole = make("div", {}, make("table", {}, make("thead", {}, make("tr", {}, ...heads)), body), "");
  function fill() {
    const ordered = sorted(list, order);
    const cell = (name, s) => COLUMNS[name].cell?.(s, ordered) ?? [COLUMNS[name].value(s)];
    const row = s => make("tr", {}, ...names.map(name => make("td", {className: name}, ...cell(name, s))));
    whole.lastChild.replaceWith(paged(ordered, row, body, atOnce));
    names.forEach((name, n) => { heads[n].ariaSort = order === name ? "ascending" : order === `-${name}` ? "descending" : null; });
  }
  fill();
  return whole;
}

// A long line wraps under its own start, so that indentation can still be read on a narrow screen.
function hanging(text) {
  const line = make("span", {className: "hanging"}, text || make("br", {}));
  line.style.setProperty("--hang", `${Math.min(text.match(/^ */)[0].length + 2, 18)}ch`);
  return line;
}
const preformatted = (text, properties = {}) => make("pre", properties, ...text.split("\n").map(hanging));

function codeBlock({title, first, lines, fault}) {
  const figure = make("figure", {}, make("figcaption", {}, title));
  lines.forEach((text, n) => {
    const line = make(first + n === fault ? "mark" : "div", {className: "line"}, hanging(text));
    line.dataset.number = first + n;
    figure.append(line);
  });
  return figure;
}

// The overview

function drawBars(id, bars, full, total) {
  for (const [label, count] of bars) {
    const fill = make("div", {className: "fill"});
    fill.style.width = `${100 * count / (full || 1)}%`;
    const share = Math.round(100 * count / (total || 1));
    byId(id).append(make("span", {}, label), make("div", {className: "track"}, fill), make("span", {}, `${count} (${share}%)`));
  }
}

function group(positions, title, example = () => []) {
  const details = make("details", {}, make("summary", {}, make("b", {}, positions.length), " ", ...title));
  const members = positions.map(n => students[n]);
  details.ontoggle = () => {
    if (details.children.length === 1) details.append(...example(members), table(members, {atOnce: NEEDS_AT_ONCE}));
  };
  return details;
}

function drawGroups(id) {
  const {shown, rest} = data[id];
  for (const {title, step, hidden, example, code, excerpt, members} of shown) {
    const place = make("span", {className: "aside"}, ` Step ${step}${hidden ? ", hidden check" : ""}.`);
    const lines = () => excerpt ? [codeBlock(excerpt)]
      : code ? [aside("Their lines that the starter does not have:"), preformatted(code)] : [];
    byId(id).append(group(members, [...withCode(title), place], list =>
      [aside("For example, ", link(list[0], list), ":"), preformatted(example), ...lines()]));
  }
  if (rest.length) byId(id).append(group(rest, ["in smaller groups"]));
  byId(id).hidden = !shown.length;
}

function drawOverview() {
  // A whole class may be waiting for marks, which must not bury the few with something else wrong.
  const rank = s => s.status === "pending" ? (s.reasons.length > s.marks.filter(mark => mark === null).length ? 2 : 3) : s.score === null ? 0 : 1;
  const needing = students.filter(student => student.reasons.length).sort((a, b) => rank(a) - rank(b));
  const scored = students.filter(student => student.score !== null).length;
  for (const [figure, label] of [
    [students.length, students.length === 1 ? "student" : "students"],
    [students.filter(student => student.status === "passed").length, "passed"],
    [needing.length, needing.length === 1 ? "needs a person" : "need a person"],
    [data.mean, `mean, of ${data.most}`],
    [data.median, "median"],
  ]) byId("figures").append(make("div", {className: "card"}, make("b", {}, figure ?? "none"), label));
  byId("needs").append(table(needing, {last: "why", atOnce: NEEDS_AT_ONCE}));
  byId("needs").hidden = !needing.length;
  drawBars("scores", data.scores, Math.max(...data.scores.map(([, count]) => count)), scored);
  if (scored < students.length) byId("scores").before(aside(`Of the ${scored} with a score.`));
  drawBars("steps", data.steps, data.checked, data.checked);
  drawGroups("explained");
  drawGroups("unexplained");
}

// The other views

function drawStudents({q = "", sort = "name"}) {
  const found = search(q);
  const all = counted(students.length, "student");
  byId("found").textContent = q.trim() ? `${found.length} of ${all} match “${q.trim()}”.` : `${all}, scored out of ${data.most}.`;
  const onSort = order => {
    remember({...state(), sort: order});
    drawn.students = address(state());
  };
  byId("listing").replaceChildren(found.length ? table(found, {order: sort, onSort})
    : aside("The start of a name is enough. Statuses and mistakes are found by whole words."));
}

function answerText(text) {
  if (!text.trim()) return aside("Nothing written.");
  return /^( {2}|\t)/m.test(text) ? preformatted(text) : make("p", {className: "prose", dir: "auto"}, text);
}

const isToMark = (student, number) => student.marks[number] === null && student.status === "pending" && student.score === null;

function markOf(student, number) {
  const mark = student.marks[number];
  if (mark === null) return make("span", {className: "status"}, isToMark(student, number) ? "to mark" : "no mark");
  return make("span", {className: "status marked"}, `${mark} of ${data.manual[number].points}`);
}

async function drawAnswers({q = "", part, unmarked}, isWanted) {
  const number = Math.max(data.manual.findIndex(({name}) => name === part), 0);
  const {name, asks, points, step} = data.manual[number];
  byId("part").selectedIndex = number;
  byId("unmarked").checked = Boolean(unmarked);
  const answers = await unpack(`answers-${number}`);
  if (!isWanted()) return;
  const list = sorted(search(q), "name").filter(student => !unmarked || isToMark(student, number));
  const marked = students.filter(student => student.marks[number] !== null).length;
  const waiting = students.filter(student => isToMark(student, number)).length;
  byId("asks").replaceChildren(...withCode(asks));
  byId("column").replaceChildren(`Step ${step}, ${counted(points, "point")}. Type the marks into the column `,
    make("code", {}, name), ` of adjustments.csv. ${marked} marked, ${waiting} to mark.`);
  const card = student => make("div", {className: "card"},
    make("h3", {}, make("span", {}, link(student, list), " ", make("span", {className: "aside"}, student.id)), markOf(student, number)),
    answerText(answers[student.position]));
  const cards = make("div", {className: "answers"});
  byId("written").replaceChildren(list.length ? cards : aside("Nobody matches."), paged(list, card, cards, ANSWERS_AT_ONCE));
}

function stepper(student) {
  if (!trail.includes(student)) trail = sorted(students, "name");
  const at = trail.indexOf(student);
  // These replace the address, so that one Back returns to the list.
  const button = (id, label, other) =>
    make("button", {id, ariaDisabled: String(!other), onclick: () => other && location.replace(link(other).href)}, label);
  return make("div", {className: "controls"}, button("previous", "← Previous", trail[at - 1]),
    button("next", "Next →", trail[at + 1]), make("span", {className: "aside"}, `${at + 1} of ${trail.length}`));
}

function codeCard({blocks, isCut}, student) {
  const card = make("section", {id: "code", className: "card"}, make("h3", {}, "Code"));
  const faulty = blocks.find(block => block.fault);
  function onclick() {
    const line = Object.assign(card.querySelector("mark"), {tabIndex: -1});
    line.focus({preventScroll: true});
    line.scrollIntoView({block: "center"});
  }
  if (faulty) card.append(make("button", {className: "jump", onclick}, `Go to the faulty line: ${faulty.title}, line ${faulty.fault}`));
  if (isCut) card.append(aside(`Too long to show in full. All of it is in the results folder, under code/${student.key}.`));
  if (!blocks.length) card.append(aside("No code was kept for this student."));
  card.append(...blocks.map(codeBlock));
  return card;
}

async function drawStudent({who}, isWanted) {
  const student = students.find(({key}) => key === who);
  if (!student) return byId("student").replaceChildren(make("h2", {tabIndex: -1}, "This student is not in the report."));
  const packs = [`work-${Math.floor(student.position / data.packSize)}`, ...data.manual.map((_, n) => `answers-${n}`)];
  const [pack, ...answers] = await Promise.all(packs.map(unpack));
  if (!isWanted()) return;
  const work = pack[student.position % data.packSize];
  const card = (title, ...content) => make("section", {className: "card"}, make("h3", {}, ...title), ...content);
  const beside = make("div", {},
    ...data.manual.map(({name, asks}, n) =>
      card([name, ": ", markOf(student, n)], aside(...withCode(asks)), answerText(answers[n][student.position]))),
    work.comment ? card(["Comment"], answerText(work.comment)) : "",
    card(["Feedback"], work.feedback ? preformatted(work.feedback, {id: "feedback"}) : aside("None was kept.")));
  const isSaid = student.reasons.some(reason => reason.includes(student.diagnosis));
  byId("student").replaceChildren(
    make("h2", {tabIndex: -1}, student.name),
    aside([student.id, ...student.knownAs].filter(Boolean).join(" · ")),
    make("p", {}, make("b", {}, student.score === null ? "No score" : `${student.score} of ${data.most}`), " · ", ...statusOf(student)),
    student.reasons.length ? make("p", {className: "alert"}, student.reasons.join("\n")) : "",
    isSaid ? "" : make("p", {}, ...withCode(student.diagnosis)),
    stepper(student),
    make("div", {className: "work"}, codeCard(work, student), beside));
}

// What is shown is kept in the address, so Back, reloading and bookmarks all work.

const VIEWS = {overview: drawOverview, students: drawStudents, student: drawStudent, ...data.manual.length && {answers: drawAnswers}};
const drawn = {}; // By view, the address that it was drawn for. Coming back to it finds it as it was left.
const left = {}; // By view, where the focus and the scroll were.
let current;

const address = wanted => "#" + new URLSearchParams(Object.entries(wanted).filter(([, value]) => value).sort());
const remember = wanted => history.replaceState(null, "", address(wanted));

function state() {
  const wanted = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return Object.hasOwn(VIEWS, wanted.view) && wanted.view !== "overview" ? wanted : {view: "overview"};
}

async function draw(wanted) {
  const {view} = wanted, key = address(wanted);
  if (drawn[view] === key && view !== "student") return;
  drawn[view] = key;
  delete left[view];
  await VIEWS[view](wanted, () => drawn[view] === key);
}

async function show() {
  const wanted = state(), {view} = wanted, focused = document.activeElement, before = current;
  if (before && before !== view) left[before] = {focused, top: scrollY};
  if (byId("filter").value !== (wanted.q ?? "")) byId("filter").value = wanted.q ?? "";
  await draw(wanted);
  if (address(state()) !== address(wanted)) return;
  current = view;
  for (const name of Object.keys(VIEWS)) {
    byId(name).hidden = name !== view;
    if (name !== "student") byId(`to-${name}`).ariaCurrent = name === view ? "page" : null;
  }
  document.title = view === "student" ? `${byId("student").firstChild.textContent} · ${data.title}` : data.title;
  if (view === "student") ((before === view && byId(focused.id)) || byId("student").firstChild).focus({preventScroll: true});
  if (!before || before === view) return;
  if (!focused.closest("header") && view !== "student") (left[view]?.focused ?? byId(`to-${view}`)).focus({preventScroll: true});
  scrollTo(0, focused.closest("header") ? 0 : left[view]?.top ?? 0);
}

function change(changes) {
  remember({...state(), ...changes});
  show();
}

function onSearch() {
  if (!["students", "answers"].includes(state().view)) history.pushState(null, "", "#view=students");
  change({q: byId("filter").value});
}

// Paper has no buttons, so every list is printed whole and every group open. The overview brings the students with it.
function expandForPrint() {
  const undo = [];
  if (current === "overview") {
    draw({view: "students"});
    byId("students").hidden = false;
    undo.push(() => { byId("students").hidden = true; });
  }
  for (const details of byId(current).querySelectorAll("details:not([open])")) {
    details.ontoggle(); // The event itself would come too late.
    details.open = true;
    undo.push(() => { details.open = false; });
  }
  for (const more of document.querySelectorAll("main > :not([hidden]) .more")) {
    const {show, holder} = growing.get(more), count = holder.children.length;
    show(Infinity);
    undo.push(() => show(count));
  }
  addEventListener("afterprint", () => undo.forEach(step => step()), {once: true});
}

byId("title").textContent = data.title;
byId("run").textContent = `Seed ${data.run.seed}. ${data.run.contained ? "Student code was contained. " : ""}`
  + "This page shows hidden checks, so it is not for students.";
byId("uncontained").textContent = `Student code was not contained: ${data.run.gaps.join("; ")}.`;
byId("uncontained").hidden = data.run.contained;
byId("to-answers").hidden = !data.manual.length;
byId("part").append(...data.manual.map(({name}) => make("option", {value: name}, name)));
byId("part").onchange = () => change({part: byId("part").value});
byId("unmarked").onchange = () => change({unmarked: byId("unmarked").checked ? "1" : ""});
byId("filter").oninput = onSearch;
byId("filter").onkeydown = event => {
  if (event.key !== "Enter" || event.isComposing || current !== "students") return;
  byId("listing").querySelector("tbody a")?.click();
};
addEventListener("keydown", event => {
  if (event.key !== "/" || event.target === byId("filter") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("filter").focus();
  byId("filter").select();
});
addEventListener("hashchange", show);
addEventListener("beforeprint", expandForPrint);
history.scrollRestoration = "manual";
show();
