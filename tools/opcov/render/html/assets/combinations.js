// How a cell's combinations of version and types ended, with the reason and a command to see it.

/** Returns a cell's groups, narrowed to a type and to an opset's schema. Either can be null. */
function groupsAt({ combinations, schemas }, type, opset) {
  const schemaAt = (at) => schemas.findLast(([since]) => since <= at)?.[0] ?? at;
  return combinations.flatMap((group) => {
    const opsets = group.opsets.filter((at) => opset === null || schemaAt(at) === schemaAt(opset));
    const slots = type === null ? group.slots : slotsWith(group.slots, type);
    return slots && (opsets.length || !group.opsets.length) ? { ...group, opsets, slots } : [];
  });
}

/** Returns the marks of a look. Combinations tell more than counts do: a refusal from a wrong answer. */
function marksAt(lists, type, opset, look) {
  const groups = UNCOUNTED_STATES.includes(look.state) ? [] : groupsAt(lists, type, opset);
  const marks = new Set(groups.map(({ mark }) => mark));
  if (marks.has("verified")) marks.delete("expected");
  if (marks.size && look.kernel === "behind") marks.add("behind");
  return marks.size ? Object.keys(words.marks).filter((mark) => marks.has(mark)) : look.marks;
}

/** Returns the items for those of the view's type and opset. */
function combinationItems({ row }, view, lists) {
  return groupsAt(lists, typeOf(row, view), opsetOf(row, view)).map((group) => {
    const { opsets, slots } = group;
    const spelled = [
      slots.map(spellSlot).join(", "),
      opsets.length && `at ${words.opset}${opsets.length > 1 ? "s" : ""} ${opsets.join(", ")}`,
      group.axes.length && `with ${group.axes.join(" or ")}`,
    ];
    return element(
      "li",
      {},
      markLabel(group.mark),
      " ",
      element("b", {}, breakable(spelled.filter(Boolean).join(" "))),
      group.reason && element("p", {}, group.reason),
      group.command && element("code", { class: "command" }, reproducing(group)),
    );
  });
}

function spellSlot({ constraint, types }) {
  return `${constraint ? `${constraint}=` : ""}${types.join("|")}`;
}

/** Narrows slots to where the op's data has an element type, or returns null if it never has. */
function slotsWith(slots, type) {
  const has = (name) => name.match(/\w+/g)?.includes(type);
  const taking = slots.filter(({ isData, types }) => isData && types.some(has));
  if (!taking.length) return null;
  // If either of two slots can have it, neither must. It comes first, and so is in the command.
  const narrow = ({ types }) => [...types.filter(has), ...types.filter((name) => taking.length > 1 && !has(name))];
  return slots.map((slot) => (taking.includes(slot) ? { ...slot, types: narrow(slot) } : slot));
}

/** Fills in a group's command for its first combination. */
function reproducing({ command, axes, opsets, slots }) {
  const first = slots.map((slot) => spellSlot({ ...slot, types: slot.types.slice(0, 1) }));
  const [start, op, end] = command;
  const name = [opsets.length ? `${op}-${opsets.at(-1)}` : op, ...first, ...axes.slice(0, 1)];
  return `${start} '${name.join(" ").replaceAll("'", "'\\''")}' ${end}`;
}
