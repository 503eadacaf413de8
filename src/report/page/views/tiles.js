// Sliding tiles beside their goal. The answer moves the blank, which is tile 0.

views.tiles = ({ setup: { width, start, goal } }, { length, data }) => {
  const { cells, direction } = unpackWalk(length, data, width);
  const height = start.length / width;
  // The goal is drawn at this share of the board's size, this far to its right, under a heading.
  const [GOAL_SCALE, GAP, HEADING] = [0.6, 0.5, 18];

  const after = (last) => {
    const tiles = start.slice();
    for (let step = 1; step <= last; step++) [tiles[cells[step - 1]], tiles[cells[step]]] = [tiles[cells[step]], 0];
    return tiles;
  };
  const paintTiles = (pen, x, unit, heading, tiles) => {
    pen.place(x, 0, 1);
    pen.text(heading, 0, HEADING / 2, 13, "ink", { align: "left" });
    pen.place(x, HEADING, unit);
    pen.box(0, 0, width, height, "floor", 0.14);
    tiles.forEach((tile, cell) => tile && pen.tile(...squareOf(cell, width), tile === goal[cell] ? "placed" : "piece", tile));
  };

  return {
    pace: 3,
    key: [["tile", (pen, x, y) => pen.tile(x, y, "piece")], ["tile in its place", (pen, x, y) => pen.tile(x, y, "placed")], ["blank", marks.ground("floor")]],
    words: (step) => `the blank goes ${direction(step)}, past tile ${after(step)[cells[step - 1]]}`,
    layout: (room) => {
      const columns = width * (1 + GOAL_SCALE) + GAP;
      const unit = unitFor(columns, height, { ...room, height: room.height - HEADING }, 64);
      const paint = (pen, step) => {
        paintTiles(pen, 0, unit, step > 0 ? "now" : "start", after(step));
        paintTiles(pen, (width + GAP) * unit, unit * GOAL_SCALE, "goal", goal);
      };
      return { width: columns * unit, height: height * unit + HEADING, paint };
    },
  };
};
