// Finds ops by what people have in hand: a name as a runtime spells it, a list, or an error message.

const NAME = /[\p{L}\p{N}_]+(?:(?:::|[.:])[\p{L}\p{N}_]+)*/gu;
// What enums and classes put round an op's name, as in `GGML_OP_MUL_MAT` and `TFL_AddOp`.
const AFFIXED = [
  /^(?:\w*_|\w*[a-z](?=O))?(?:OP|Op|op|Operator|OPERATOR)_(\w+)$/,
  /^k\w*Builtin([A-Z]\w*)$/,
  /^(?:[A-Za-z]+_)?([A-Z]\w*[a-zA-Z\d])Op$/,
  /^ggml_(\w+)$/,
  /^(\w+?)(?:_(?:impl|kernel|cpu|cuda|mps))+_?$/,
];
const AFTER_AN_OP_WORD = /\b(?:op|op_?type|opcode|operator|operation|(?:registered|implementation) for)\W*$/i;
const BEFORE_AN_OP_WORD = /^['"`\])]*\s*(?:op|operator|node)\b/i;
// Fewer words than this are not a message.
const MESSAGE_WORDS = 4;

/** What `Conv2d`, `CONV_2D` and `conv.2d` have in common. */
const looseForm = (name) => name.toLowerCase().replace(/[_.:-]/g, "");
const partsOf = (name) => name.split(/::|[.:]/);
const baseOf = (name) => name.replace(/^.*::/s, "").split(".")[0];
const withoutAffixes = (word) => AFFIXED.map((form) => word.match(form)?.[1]).find(Boolean);

/** The names of a page. Each entry has a `name`, and a `domain` or a `suite`. */
class Names {
  #entries;
  #byForm = new Map();
  // What follows the dot in names such as `add.Tensor`.
  #overloads = new Set(["default"]);
  #domains;

  constructor(entries) {
    this.#entries = entries;
    this.#domains = [...new Set(entries.map(({ domain }) => domain).filter(Boolean))];
    for (const entry of entries) {
      const bare = entry.name.replace(/^.*::/s, "");
      const [base, overload] = bare.split(".");
      if (overload) this.#overloads.add(overload);
      for (const form of new Set([entry.name, bare, base].map(looseForm))) {
        if (!this.#byForm.has(form)) this.#byForm.set(form, []);
        this.#byForm.get(form).push({ entry, spellings: [entry.name, bare, base] });
      }
    }
  }

  /**
   * Returns `named`, the entries that a text names, best first; `alike`, those that only contain
   * it; `unknown`, the names in it that no entry has; and whether it `isMessage`.
   */
  find(text) {
    const whole = text.trim();
    const words = whole.split(/[\s,;]+/).filter(Boolean);
    if (words.length < 2 || this.#called(whole).length) return this.#findOne(whole);
    const items = words.map((word) => word.replace(/^['"`[({]+|['"`\])}]+$/g, "")).filter(Boolean);
    const known = items.filter((item) => this.#meant(item).length).length;
    const hasCommas = whole.split(/[,;]/).every((part) => !/\S\s+\S/.test(part));
    if (hasCommas || 2 * known > items.length) return this.#findEach(items);
    const alike = this.#containing(words);
    if (alike.length) return { named: [], alike, unknown: [] };
    return words.length < MESSAGE_WORDS ? this.#findEach(items) : this.#findInMessage(whole);
  }

  #findOne(text) {
    const [word = text] = text.match(NAME) ?? [];
    // Quotes and a version, as in `'Conv'` and `Conv(11)`, are no part of a name.
    const isWrapped = /^\W*\d*\W*$/.test(text.replace(word, ""));
    let named = this.#called(text);
    if (!named.length && isWrapped) named = this.#meant(word);
    const isNamed = new Set(named);
    const containing = this.#containing([text.replace(/[,;]$/, "")]);
    const isDomain = this.#domains.some((domain) => namesDomain(text.toLowerCase(), domain));
    return {
      named,
      alike: containing.filter((entry) => !isNamed.has(entry)),
      unknown: this.#answers(word, named) || isDomain ? [] : [text],
    };
  }

  #findEach(names) {
    const found = [...new Set(names)].map((name) => [name, this.#meant(name)]);
    return {
      named: [...new Set(found.flatMap(([, entries]) => entries))],
      alike: [],
      unknown: found.filter((each) => !this.#answers(...each)).map(([name]) => name),
    };
  }

  /** For `add.Foo`, the other overloads of `add` are shown, but they are not what was asked for. */
  #answers(word, entries) {
    const [last, base] = partsOf(word).reverse().map(looseForm);
    const isAnother = ({ name }) => {
      const [own, overload = "default"] = name.replace(/^.*::/s, "").split(".").map(looseForm);
      return own === base && own !== last && overload !== last;
    };
    return !entries.every(isAnother);
  }

  /** Plain words such as `set` and `If` are ops too, so only the best evidence is taken. */
  #findInMessage(text) {
    const [sure, likely, possible] = [[], [], []];
    for (const { 0: word, index } of text.matchAll(NAME)) {
      const before = text.slice(Math.max(0, index - 30), index);
      const after = text.slice(index + word.length, index + word.length + 30);
      const isQuoted = /['"`]$/.test(before) && /^['"`]/.test(after);
      const isMarked = /::|\..*[.:]/.test(word) || withoutAffixes(word);
      const isCalledOp = AFTER_AN_OP_WORD.test(before) || BEFORE_AN_OP_WORD.test(after);
      const isProse = /^[a-z]+$/.test(word) || /(?:^|[.!?]\s+)$/.test(before);
      if (/^\(-?\d+\)/.test(after) || (isQuoted && (isCalledOp || word.includes("::")))) {
        sure.push(word);
      } else if (isMarked ? this.#meant(word).length : this.#isSpelled(word)) {
        if (isMarked || isCalledOp || isQuoted) likely.push(word);
        else if (!isProse) possible.push(word);
      }
    }
    const best = [sure, likely, possible].find((words) => words.length) ?? [];
    return { ...this.#findEach(best), isMessage: true };
  }

  #isSpelled(word) {
    return this.#byForm.get(looseForm(word))?.some(({ spellings }) => spellings.includes(word));
  }

  /** The entries that a word stands for, once what qualifies it is taken off. */
  #meant(word) {
    const parts = partsOf(word);
    // After a colon comes the name. Among dots it can start anywhere, but not at an overload.
    const afterColon = partsOf(word.replace(/[^:]*$/, "")).length - 1;
    const isOverload = parts.length > 2 && this.#overloads.has(parts.at(-1));
    const lastStart = afterColon || parts.length - (isOverload ? 2 : 1);
    const whole = this.#called(word);
    if (whole.length) return whole;
    for (let start = afterColon; start <= lastStart; start++) {
      const qualifier = parts.slice(0, start).join(".").toLowerCase();
      const rest = parts.slice(start);
      const found = this.#calledAnyOf([
        rest.join("."),
        rest.length === 1 && withoutAffixes(rest[0]),
        rest.length === 2 && (start > 0 || this.#overloads.has(rest[1])) && rest[0],
      ]);
      const own = rest[1] === "default" ? found.filter(({ name }) => !name.includes(".")) : found;
      if (own.length) return this.#within(qualifier, own, afterColon > 0);
    }
    return [];
  }

  /** `ml` is the domain `org.ml`. A qualifier that is no domain, such as `aten`, rules out nothing. */
  #within(qualifier, entries, isDelimited) {
    const isMeant = (domain) => `.${domain}`.toLowerCase().endsWith(`.${qualifier}`);
    const isForeign = isDelimited && qualifier.includes(".") && this.#domains.length;
    if (!isForeign && !this.#domains.some(isMeant)) return entries;
    return entries.filter(({ domain }) => domain && isMeant(domain));
  }

  #calledAnyOf(names) {
    return names.map((name) => (name ? this.#called(name) : [])).find((found) => found.length) ?? [];
  }

  /** The entries of this name, then its overloads, then those that are spelled a little otherwise. */
  #called(name) {
    const lower = name.toLowerCase();
    const distance = ({ spellings }) => {
      const forms = [...spellings, ...spellings.map((each) => each.toLowerCase())];
      const at = forms.findIndex((form, index) => form === (index < 3 ? name : lower));
      return at < 0 ? forms.length : at;
    };
    const found = this.#byForm.get(looseForm(name)) ?? [];
    return found.toSorted((a, b) => distance(a) - distance(b)).map(({ entry }) => entry);
  }

  #containing(words) {
    const sought = words.map((word) => word.toLowerCase());
    const domains = sought.map((word) => this.#domains.filter((each) => namesDomain(word, each)));
    return this.#entries.filter(({ name, domain, suite }) => {
      const own = (suite ? `${suite}:${name}` : name).toLowerCase();
      const has = (word, index) =>
        own.includes(word) ||
        domains[index].includes(domain) ||
        (word.includes(":") && `${domain}:${own}`.toLowerCase().includes(word.replace("::", ":")));
      return sought.every(has);
    });
  }
}

/** `example` and `com.ex` name a domain. `ex` does not, or all of its ops would match that. */
function namesDomain(word, domain) {
  const lower = domain.toLowerCase();
  return word.includes(".") ? lower.includes(word) : lower.split(".").includes(word);
}

/** Says which names of a search were not found, or nothing if all were. */
function sayUnknown({ named, alike, unknown, isMessage }, noun) {
  const names = unknown.map((name) => `“${name}”`).join(", ");
  const isOverload = ({ name }) => unknown.some((word) => partsOf(word).at(-2) === baseOf(name));
  const contained = alike.length ? "; these contain it" : "";
  const instead = named.some(isOverload) ? "; other overloads may stand for it" : contained;
  if (names) return `No ${noun} here is named ${names}${instead}.`;
  return isMessage && !named.length ? `That text names no ${noun} that is here.` : "";
}

/** Tells the keys of one search from the start of the next, which is a step for the Back button. */
class Typing {
  #last = null;

  /** The next edit starts a search. */
  end() {
    this.#last = null;
  }

  /** A search goes on while it grows. Deleting from it or replacing it starts another. */
  goesOn(before, after) {
    const last = this.#last;
    this.#last = before.startsWith(after) ? "shrank" : "grew";
    return last === "shrank" || (last === "grew" && after.startsWith(before));
  }
}
