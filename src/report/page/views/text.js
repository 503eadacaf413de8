// A family without a view of its own: its drawing for the terminal, first alone and then with the answer.

views.text = ({ setup }, { data }) => {
  const [ADVANCE, LINE, SIZE] = [8.5, 18, 14];
  const drawings = [setup, data ?? setup].map((text) => text.trimEnd().split("\n"));
  const columns = drawings.flat().reduce((most, line) => Math.max(most, line.length), 1);
  const rows = Math.max(...drawings.map((lines) => lines.length));
  const paint = (pen, step) => drawings[step].forEach((line, row) => {
    pen.text(line, 0, (row + 0.5) * LINE, SIZE, "ink", { align: "left", font: "monospace" });
  });
  return {
    pace: 1,
    key: [],
    words: () => "with the answer",
    layout: inPixels(240, () => ({ width: columns * ADVANCE, height: rows * LINE, paint })),
  };
};
