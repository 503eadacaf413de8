// War chess: each character with its name and hit points, on cells that show the cost of entering them.

views["war-chess"] = ({ setup: { width, height, costs, characters, events } }, { length, data }) => {
  const colourOf = (group) => ["#8cc6ec", "#f0b07a"][group] ?? `hsl(${group * 137.5} 55% 75%)`;
  const letterOf = (group) => String.fromCharCode(65 + group);
  const groups = [...new Set(characters.map((character) => character[3]))].sort((a, b) => a - b);
  const acting = (pen, x, y) => pen.box(x + 0.04, y + 0.04, 0.92, 0.92, "ink", 0.14, pen.atLeast(0.06, 1.5));
  const bar = (pen, x, y, share) => {
    pen.box(x + 0.14, y + 0.76, 0.72, 0.1, "onActor");
    pen.box(x + 0.14, y + 0.76, 0.72 * share, 0.1, "alarm");
  };

  const paint = (pen, step) => {
    pen.box(0, 0, width, height, "floor");
    pen.rules(width, height);
    costs?.forEach((cost, cell) => pen.label(...squareOf(cell, width), cost, "quiet"));
    const now = characters.slice();
    for (const [, , id, state] of data?.slice(0, step) ?? []) if (id !== undefined) now[id] = state;
    now.forEach((state, id) => {
      if (!state) return;
      const [row, column, hp, group] = state;
      const [x, y, name] = [column - 1, row - 1, `${letterOf(group)}${id + 1}`];
      // A small square has room for the name alone.
      const isRoomy = pen.unit >= 30;
      pen.tile(x, y, colourOf(group), isRoomy ? "" : name);
      if (isRoomy) [name, `HP ${hp}`].forEach((line, at) => pen.text(line, x + 0.5, y + 0.27 + 0.31 * at, 0.27, "onPiece", { width: 0.8 }));
      bar(pen, x, y, hp / Math.max(characters[id][2], 1));
      if (step === 0 || data[step - 1][1] !== id) return;
      acting(pen, x, y);
      pen.follow(x, y);
    });
  };

  return {
    pace: 1.5,
    note: "An empty cell shows the cost of entering it."
      + (length > 0 && events > length ? ` These are the first ${grouped(length)} of ${grouped(events)} events.` : ""),
    key: [
      ...groups.map((group) => [`group ${group} (${letterOf(group)})`, (pen, x, y) => pen.tile(x, y, colourOf(group))]),
      ["hit points left", (pen, x, y) => pen.box(x, y + 0.4, 1, 0.2, "alarm")], ["whose turn it is", acting],
    ],
    words: (step) => data[step - 1][0],
    layout: onSquares(width, height, paint, { largest: 60 }),
  };
};
